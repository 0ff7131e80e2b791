"""The default model: the Path Ranking Algorithm over the SPIN."""
