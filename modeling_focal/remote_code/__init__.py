"""The copy of this code that a checkpoint carries, which transformers loads with `trust_remote_code=True`."""
