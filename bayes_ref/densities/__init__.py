"""Class-conditional densities: one family a file, each with its maximum-likelihood fit."""
