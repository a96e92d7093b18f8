"""What is particular to each notebook: its notes, widget, checks, hints and solution."""

DOCS = "https://platform.claude.com/docs/en/"
