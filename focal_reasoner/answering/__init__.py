"""A model on a file of questions: its answers, in the user's own form too, and its scores."""
