"""The path that every architecture shares: config, model, inputs and losses."""
