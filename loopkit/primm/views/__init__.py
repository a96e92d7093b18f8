"""Everything that is drawn in a cell's output. The wording of verdicts is in templates/."""
