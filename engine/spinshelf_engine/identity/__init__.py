"""When two records are one paper, and two names one person."""
