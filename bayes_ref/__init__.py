"""Bayes classifiers in pure Python, written to be read beside the lectures."""

__version__ = "0.1.0"
