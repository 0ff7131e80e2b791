"""Benchmark tasks, their metrics, and fitting the shipped weights."""
