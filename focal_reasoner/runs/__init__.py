"""A run's output folder: its record, checkpoints and predictions."""
