# What `train` uses when it is given no recipe. Flags override these, and all else is the Trainer's own default.
# docs/results.md says how far they have been measured.
flags:
  model_name_or_path: cross-encoder/nli-deberta-v3-small  # It learns more from few questions than MiniLM does.
  warmup_steps: 0.1  # It made no measurable difference, and guards against a bad start.
head_learning_rate:  # So many times --learning_rate, up to a ceiling, and never less than that rate itself.
  times: 10
  ceiling: 5.0e-4
new_head:  # For every architecture, or under a name for it and its subclasses. A checkpoint's head keeps its own.
  option_encoding: shared  # Where the backbone allows it. Otherwise `separate`, or `listed` for a language model.
  focal:
    regulariser_weight: 0.01  # The paper's 0.5 makes a small encoder's states all alike.
  plain:
    pooling: mean  # Dropout drowns what RoBERTa's first token says of an option, and a run on it can stay at chance.
