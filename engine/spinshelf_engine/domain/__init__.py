"""Frozen types, identifiers, errors and progress: what every other layer shares."""
