"""The pass manager: it runs a list of passes, and lets instruments watch each step."""
