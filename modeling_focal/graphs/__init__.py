"""What a graph is, the table of graph specs, and the graph of facts by version."""
