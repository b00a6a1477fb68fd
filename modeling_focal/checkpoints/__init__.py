"""Loading and saving models, with their code and card."""
