"""Builders that passes share, and the attributes that one pass leaves for another."""
