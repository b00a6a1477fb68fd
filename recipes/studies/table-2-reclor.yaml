# The ReClor columns of the Focal Reasoner paper's Table 2, every row under that paper's training settings.
seeds: [1, 2, 3]
recipe: reclor-roberta-large
runs:
  roberta: {architecture: plain, config_overrides: {pooling: first}}
  roberta-dagn: {architecture: dagn}
  roberta-merit: {architecture: plain, model_name_or_path: chitanda/merit-roberta-large-v1, config_overrides: {pooling: first}}
  roberta-focal: {}
  deberta: {recipe: reclor-deberta-xlarge, architecture: plain, config_overrides: {pooling: first}}
  deberta-focal: {recipe: reclor-deberta-xlarge}
