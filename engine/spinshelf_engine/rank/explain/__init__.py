"""Evidence and sentences: why a paper has its score."""
