"""The chronicle: the party's story as plain files, which git tracks."""
