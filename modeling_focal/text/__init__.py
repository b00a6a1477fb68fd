"""Parsing English with spaCy, and the repairs around that."""
