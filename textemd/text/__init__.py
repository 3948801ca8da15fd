"""Text as words, with the offsets they came from."""
