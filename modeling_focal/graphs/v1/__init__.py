"""Version 1 of the graph of facts."""
