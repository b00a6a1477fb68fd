"""Focal Reasoner."""
