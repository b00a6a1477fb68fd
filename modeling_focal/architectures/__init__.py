"""The models, each with its config, head and graph builder."""
