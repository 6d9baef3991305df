"""How Python calls compiled code: loading it, passing arguments and taking results."""
