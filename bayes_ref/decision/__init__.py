"""From likelihoods, priors and losses to decisions."""
