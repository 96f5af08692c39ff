"""Tests for other evaluation tools."""
