"""The types and constants that the other folders share: the config, the inputs, the losses and the sizes."""
