# The ablations of the Focal Reasoner paper's Tables 5 and 7, on strict puzzles, and one addition of ours.
seeds: [1]
recipe: puzzles
runs:
  focal: {}
  no-global-node: {config_overrides: {use_global_node: false}}
  no-coref-edges: {config_overrides: {use_coref_edges: false}}
  no-regulariser: {config_overrides: {regulariser_weight: 0}}
  no-edge-types: {config_overrides: {use_edge_types: false}}
  entities: {config_overrides: {graph_units: entities}}
  reach: {config_overrides: {reach_hops: 16}}
  # In a shared row the options meet anyway, so the interaction is measured between these two.
  separate: {option_encoding: separate}
  separate-no-interaction: {option_encoding: separate, config_overrides: {option_interaction: none}}
