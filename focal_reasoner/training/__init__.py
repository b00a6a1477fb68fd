"""A run on the Hugging Face Trainer: its splits, LoRA, publishing, and studies of several runs."""
