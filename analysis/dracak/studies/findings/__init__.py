"""One mechanism for `audit`, `robustness` and a report's verdict: a claim is measured, tried again, and mended."""
