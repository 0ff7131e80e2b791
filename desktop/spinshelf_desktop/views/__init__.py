"""The pages that the sidebar leads to."""
