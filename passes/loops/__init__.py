"""The passes that turn plain loops into fast ones. docs/optimisation.md follows a kernel through.

No pass here changes a result: each keeps the order of the operations on any one element, apart from
those of a `tir.reduce`.
"""
