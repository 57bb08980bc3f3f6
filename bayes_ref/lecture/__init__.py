"""The lectures: formula index, errata, worked examples, figures and Iris."""
