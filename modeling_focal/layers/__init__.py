"""Layers that heads are built from."""
