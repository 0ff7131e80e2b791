"""The subjects among a set of papers: which are alike, what to call each group, and where each lies on a map."""
