"""The ``fit_*`` functions: training data in, a ``BayesClassifier`` out."""
