# The Focal Reasoner paper's Table 7, on ReClor, without its row of semantic roles.
seeds: [1, 2, 3]
recipe: reclor-roberta-large
runs:
  focal: {}
  entities: {config_overrides: {graph_units: entities}}
