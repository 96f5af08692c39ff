"""Mistakes that the shape of a file does not show: in what its values mean, and in how they fit together.

A function named `..._mistakes` yields each mistake with its place. One named `..._fault` looks at a single value, and
returns a message or None.
"""
