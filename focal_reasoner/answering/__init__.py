"""A model and the prover on a file of questions: their answers, in the user's own form too, and their scores."""
