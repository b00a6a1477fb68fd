"""Version 2 of the graph of facts, which adds rules and roles to version 1."""
