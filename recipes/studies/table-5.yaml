# The Focal Reasoner paper's Table 5: ablations on ReClor.
seeds: [1, 2, 3]
recipe: reclor-roberta-large
runs:
  focal: {}
  no-global-node: {config_overrides: {use_global_node: false}}
  no-coref-edges: {config_overrides: {use_coref_edges: false}}
  no-regulariser: {config_overrides: {regulariser_weight: 0}}
  no-edge-types: {config_overrides: {use_edge_types: false}}
  no-interaction: {config_overrides: {option_interaction: none}}
