"""Matching: the links between leaves that are worded differently. Most are assumptions, and are shown as such."""
