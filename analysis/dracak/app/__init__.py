"""The page in the browser. It reads what a designer does and calls the library."""
