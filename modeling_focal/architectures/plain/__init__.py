"""The baseline without a graph."""
