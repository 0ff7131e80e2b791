"""Online metadata services."""
