"""The Spinshelf window. Importing this package does not load Qt."""
