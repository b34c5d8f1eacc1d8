"""Earlier and other versions of a party file: the journal, undo, merges and git."""
