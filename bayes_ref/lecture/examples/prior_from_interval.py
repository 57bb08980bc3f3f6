"""From "90% sure that it is between 5 and 9" to a prior, and on to a posterior."""

from __future__ import annotations

from math import sqrt

# In a copy of your own, write the package's name for the three dots.
from ... import mean_posterior, mean_predictive, prior_from_interval

LOW, HIGH, MASS = 5, 9, 0.9

# The slide stops at the prior. These measurements, and their known variance, are made up.
DATA = [8.6, 9.4, 7.9, 9.1]
VARIANCE = 1.0


def main() -> None:
    print(f"1. Find the normal prior that has {MASS:g} of its mass between {LOW} and {HIGH}.")
    prior = prior_from_interval(LOW, HIGH, MASS)
    sigma = sqrt(prior.variance)
    print(f"mean     = {prior.mean:.6f}  the middle of the interval")
    print(f"z        = {(HIGH - prior.mean) / sigma:.6f}  standard deviations to either end")
    print(f"sigma    = {sigma:.6f}  half the interval, over z")
    print(f"variance = {prior.variance:.6f}")

    print("\n2. Check it.")
    below_high, below_low = prior.cdf(HIGH), prior.cdf(LOW)
    print(f"mass inside = {below_high:.6f} - {below_low:.6f} = {below_high - below_low:.6f}")

    print(f"\n3. Take in measurements of variance {VARIANCE:g}, one at a time.")
    belief = prior
    for x in DATA:
        belief = mean_posterior([x], VARIANCE, belief)
        print(f"after {x:g}: mean {belief.mean:.6f}, variance {belief.variance:.6f}")

    print("\n4. Predict the next one. Its variance includes the doubt that remains.")
    next_one = mean_predictive(belief, VARIANCE)
    print(f"mean {next_one.mean:.6f}, variance {next_one.variance:.6f}")


if __name__ == "__main__":
    main()
