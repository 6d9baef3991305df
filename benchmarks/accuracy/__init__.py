"""Fits the inline math functions and measures their error."""
