"""Everything that must not run on the GUI thread. Importing this package does not load Qt."""
