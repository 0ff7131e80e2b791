"""Colours, type, icons and wording: what makes every view look alike."""
