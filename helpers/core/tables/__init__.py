"""From tables of links and nodes to a Graph: what `read_graph` and `from_networkx` share."""
