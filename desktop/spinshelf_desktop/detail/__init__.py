"""The right-hand pane: one paper, and why it is recommended."""
