"""The state of many fights as a matrix of 64-bit words, and back."""
