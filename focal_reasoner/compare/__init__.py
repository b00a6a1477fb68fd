"""Runs side by side: their predictions, the statistics over those, and the report."""
