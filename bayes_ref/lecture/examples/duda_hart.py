"""Duda and Hart's two Gaussians in the plane: the boundary, the error and its bounds."""

# In a copy of your own, write the package's name for the three dots.
from ... import (
    BayesClassifier,
    Gaussian,
    assess_rule,
    bayes_error,
    formulas as f,
    quadratic_discriminants,
)

FIRST = Gaussian(mean=[3, 6], covariance=[[0.5, 0], [0, 2]])
SECOND = Gaussian(mean=[3, -2], covariance=[[2, 0], [0, 2]])
PRIORS = [0.5, 0.5]


def main() -> None:
    model = BayesClassifier(PRIORS, {"C1": FIRST, "C2": SECOND})

    print("1. Expand each discriminant, and subtract. C1 wins where the difference is positive.")
    g1, g2 = quadratic_discriminants(model).values()
    print(" " * 7 + "".join(f"{term:>12}" for term in ["x1^2", "x1*x2", "x2^2", "x1", "x2", "1"]))
    for name, g in [("g1", g1), ("g2", g2), ("g1 - g2", g1 - g2)]:
        terms = [g.W[0][0], 2 * g.W[0][1], g.W[1][1], *g.w, g.w0]
        print(f"{name:<7}" + "".join(f"{term + 0:12.6f}" for term in terms))  # + 0 tidies -0.0

    print("\n2. The boundary is where it is zero.")
    g = g1 - g2
    if abs(g.W[0][1]) + abs(g.W[1][1]) < 1e-12 < abs(g.w[1]):  # x2 occurs once: solve for it
        c0, c1, c2 = (-term / g.w[1] for term in (g.w0, g.w[0], g.W[0][0]))
        print(f"x2 = {c0:.6f} {c1:+.6f} x1 {c2:+.6f} x1^2")
    else:
        print("For these densities that does not give x2 as a polynomial in x1.")

    print("\n3. Integrate each density over the wrong side, and weight by the priors.")
    confusion = assess_rule(model).confusion
    print(f"P(decide C2 | C1) = {confusion['C1']['C2']:.7f}")
    print(f"P(decide C1 | C2) = {confusion['C2']['C1']:.7f}")
    print(f"Bayes error       = {bayes_error(model).value:.7f}")

    print("\n4. Every beta gives a bound on it, with no integral to do.")
    gaussians = FIRST.mean, FIRST.covariance, SECOND.mean, SECOND.covariance
    chernoff, best = f.chernoff_bound(*gaussians, *PRIORS)
    for beta in sorted([0.25, best, 0.5, 0.75]):
        print(f"beta = {beta:.5f}  k = {f.chernoff_exponent(*gaussians, beta):.6f}")
    print(f"Chernoff bound, at the best beta    = {chernoff:.7f}")
    print(f"Bhattacharyya bound, at beta = 1/2  = {f.bhattacharyya_bound(*gaussians, *PRIORS):.7f}")


if __name__ == "__main__":
    main()
