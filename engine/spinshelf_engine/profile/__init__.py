"""An open profile: its database, graph, reader and learned weights, kept fresh."""
