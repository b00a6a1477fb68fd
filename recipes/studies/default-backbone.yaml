# Which backbone `train` should take when none is named, with all else at its default but the faster encoding.
# Give --train_file and --validation_fraction, so that the choice is made on a held-out part of train.
seeds: [1]
data_seed: 0
option_encoding: shared
runs:
  minilm-300: {model_name_or_path: sentence-transformers/all-MiniLM-L6-v2, max_train_samples: 300}
  deberta-300: {model_name_or_path: cross-encoder/nli-deberta-v3-small, max_train_samples: 300}
  minilm-2000: {model_name_or_path: sentence-transformers/all-MiniLM-L6-v2, max_train_samples: 2000}
  deberta-2000: {model_name_or_path: cross-encoder/nli-deberta-v3-small, max_train_samples: 2000}
