# Three changes that might let Focal Reasoner follow a chain of facts, and a control for the last.
seeds: [1, 2, 3]
recipe: puzzles
runs:
  focal: {}
  deep: {config_overrides: {num_graph_layers: 6, graph_residual: true}}
  score-graph: {config_overrides: {score_graph: true}}
  reach: {config_overrides: {reach_hops: 16}}
  reach-shuffled: {config_overrides: {reach_hops: 16, shuffle_edges: true}}
