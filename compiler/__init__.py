"""The driver, which turns a program into an artifact, and the disk cache of artifacts."""
