"""The balance report: each section asks a question, and answers it with a computed sentence and a chart."""
