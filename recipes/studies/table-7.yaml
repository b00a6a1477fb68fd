# The Focal Reasoner paper's Table 7, on ReClor.
seeds: [1, 2, 3]
recipe: reclor-roberta-large
runs:
  focal: {}
  entities: {config_overrides: {graph_units: entities}}
  roles: {config_overrides: {graph_units: roles}}
