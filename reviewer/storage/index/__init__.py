"""What is worked out from a store to save time. It may be deleted: the stored files stay the truth."""
