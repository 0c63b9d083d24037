"""A user's files and frames. `reading.py` shows the five stages from a file to its games."""
