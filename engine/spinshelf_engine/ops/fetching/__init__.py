"""The parts of a fetch. `run` puts them in order, and `ops.online` is their public face."""
