"""The party's past and its other versions: the journal, the chronicle, undo, merges and git."""
