"""From "90% sure that it is between 5 and 9" to a prior, and on to a posterior."""

from math import sqrt

# In a copy of your own, write the package's name for the three dots.
from ... import formulas as f

LOW, HIGH, MASS = 5, 9, 0.9

# The slide stops at the prior. These measurements, and their known variance, are made up.
DATA = [8.6, 9.4, 7.9, 9.1]
VARIANCE = 1.0


def main() -> None:
    print(f"1. Find the normal prior that has {MASS:g} of its mass between {LOW} and {HIGH}.")
    mu_0, sigma2_0 = f.prior_from_interval(LOW, HIGH, MASS)
    print(f"mean     = {mu_0:.6f}  the middle of the interval")
    print(f"z        = {(HIGH - mu_0) / sqrt(sigma2_0):.6f}  standard deviations to either end")
    print(f"sigma    = {sqrt(sigma2_0):.6f}  half the interval, over z")
    print(f"variance = {sigma2_0:.6f}")

    print("\n2. Check it, by integrating the prior over the interval.")
    inside = f.integral(lambda mu: f.gaussian_density_1d(mu, mu_0, sigma2_0), (LOW, HIGH))
    print(f"mass inside = {inside:.6f}")

    print(f"\n3. Take in measurements of variance {VARIANCE:g}, one at a time.")
    mu_N, sigma2_N = mu_0, sigma2_0
    for x in DATA:
        mu_N, sigma2_N = f.gaussian_mean_posterior([x], VARIANCE, mu_N, sigma2_N)
        print(f"after {x:g}: mean {mu_N:.6f}, variance {sigma2_N:.6f}")

    print("\n4. Predict the next one. Its variance includes the uncertainty that remains.")
    print(f"mean {mu_N:.6f}, variance {VARIANCE + sigma2_N:.6f}")
    print(f"p({HIGH} | X) = {f.gaussian_predictive(HIGH, DATA, VARIANCE, mu_0, sigma2_0):.6f}")


if __name__ == "__main__":
    main()
