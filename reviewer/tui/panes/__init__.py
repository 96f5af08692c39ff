"""The parts of the review screen: what each one says, and the widget that shows it."""
