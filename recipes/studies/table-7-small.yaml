# The Focal Reasoner paper's Table 7 with a small encoder. docs/results.md has the outcome.
seeds: [1, 2, 3]
recipe: reclor-small
num_train_epochs: 1
runs:
  focal: {}
  entities: {config_overrides: {graph_units: entities}}
  roles: {config_overrides: {graph_units: roles}}
