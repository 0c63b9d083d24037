"""The maths: frames and arrays in and out. Nothing here reads a file, a source or the warehouse."""
