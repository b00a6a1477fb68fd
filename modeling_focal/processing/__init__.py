"""From questions to tensors and answers: the processor and the pipeline."""
