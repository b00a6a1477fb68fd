"""The base model, and the architectures that extend it, each with its config, head and graph builder."""
