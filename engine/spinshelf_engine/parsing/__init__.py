"""Names, markup and OpenAlex's works, which files and services both deliver."""
