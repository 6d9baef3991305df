"""The first stage: it brings any valid program to the ops that the later passes know."""
