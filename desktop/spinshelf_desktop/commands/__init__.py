"""What the menus and buttons do: each asks for the missing details, then starts the work."""
