"""The words that the reader knows. Each table can be extended by a word or a row."""
