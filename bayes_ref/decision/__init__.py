"""From likelihoods, priors and losses to decisions, and how often those go wrong."""
