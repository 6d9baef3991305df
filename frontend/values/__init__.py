"""The numbers and arrays of the front end, and Python's operators on them."""
