"""Splits, metrics and the self-test."""
