"""JSON, YAML and XML."""
