"""Papers, written for other programs."""
