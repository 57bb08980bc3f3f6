"""How often decisions go wrong: the Bayes error, its bounds, regions, and the risk of any rule."""
