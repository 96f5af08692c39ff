"""The kinds of dialog that all the others are made from."""
