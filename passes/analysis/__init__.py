"""Analyses that passes share. They read IR, and import no pass."""
