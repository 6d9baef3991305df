"""Cuts a program down for as long as a test accepts it, for `tir-reduce` and the fuzzers.

`search` is delta debugging, for cases of any kind. `modules` applies it to IR, with the edits of
`operations`, `control` and `signatures`. `drafts` and `script` are the files and the test of
`tir-reduce`.
"""
