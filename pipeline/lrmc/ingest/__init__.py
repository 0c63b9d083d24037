"""Loading. One bad reply loses nothing, and two sound ones, a day apart, leave the warehouse equal to a fresh one."""
