"""Questions that take many runs. Each study returns a Study: a tidy pandas table that has a chart."""
