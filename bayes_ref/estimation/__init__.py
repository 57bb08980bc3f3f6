"""Estimating parameters: maximum likelihood, MAP, Bayesian, EM and maximum entropy."""
