"""Models that rank the SPIN's papers for a reader and explain the result."""
