# What `train` uses where neither a flag nor a recipe says otherwise. The model's own defaults are in its config class,
# and all else is the Trainer's default. docs/results.md says how far they have been measured.
flags:
  model_name_or_path: cross-encoder/nli-deberta-v3-small  # It learns more from few questions than MiniLM does.
  warmup_steps: 0.1  # It made no measurable difference, and guards against a bad start.
head_learning_rate:  # So many times --learning_rate, up to a ceiling, and never less than that rate itself.
  times: 10  # This is --head_learning_rate_factor.
  ceiling: 5.0e-4
