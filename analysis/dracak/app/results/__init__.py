"""The right of the page: figures, answers, a fight to read and the report."""
