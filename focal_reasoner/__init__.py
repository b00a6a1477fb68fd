"""The `focal-reasoner` commands. The Python interface is in `modeling_focal` and `data_collators`."""
