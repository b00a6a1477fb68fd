"""DAGN."""
