"""Model cards, and the record of a model's trainings that they are written from."""
