"""Arithmetic in either precision, linear algebra, calculus, metrics and neighbour search."""
