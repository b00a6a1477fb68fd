"""DepReasoner."""
