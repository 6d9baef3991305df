"""Passes that add the checks that a program needs, and remove those that are proved."""
