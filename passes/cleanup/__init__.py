"""Folding, inlining, code motion and dead code elimination."""
