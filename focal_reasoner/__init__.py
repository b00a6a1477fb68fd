"""The `focal-reasoner` commands. For Python, it has `graphs` and `explain`, and the models are in `modeling_focal`."""
