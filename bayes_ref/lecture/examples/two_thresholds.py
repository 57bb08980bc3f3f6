"""Two Gaussians on a line: the threshold of least error, and that of least risk."""

# In a copy of your own, write the package's name for the three dots.
from ... import BayesClassifier, Normal, decision_regions, formulas as f

DENSITIES = {"C1": Normal(mean=0, variance=0.5), "C2": Normal(mean=1, variance=0.5)}
PRIORS = [0.5, 0.5]
LOSS = [[0.0, 0.5], [1.0, 0.0]]  # a row for each truth, a column for each decision


def main() -> None:
    for (label, density), P in zip(DENSITIES.items(), PRIORS):
        print(f"{label}: {density}, prior {P:g}")
    print(f"loss: {LOSS}")

    print("\n1. Least error: decide as if all mistakes cost the same.")
    show(deciding_loss=[[0, 1], [1, 0]])

    print("\n2. Least risk: let the loss move the threshold.")
    show(deciding_loss=LOSS)


def show(deciding_loss: list[list[float]]) -> None:
    """Print the regions that one loss leads to, and what they cost under LOSS."""
    threshold = f.likelihood_ratio_threshold(PRIORS, deciding_loss)
    print(f"decide C1 when p1(x) / p2(x) > {threshold:.6g}, that is:")
    regions = decision_regions(BayesClassifier(PRIORS, DENSITIES, deciding_loss))
    for low, high, decision in regions:
        print(f"  {decision} from {low:.6g} to {high:.6g}")

    p = [density.pdf for density in DENSITIES.values()]
    R = [[(low, high) for low, high, decision in regions if decision == C] for C in DENSITIES]
    (p_1, p_2), (P_1, P_2), (R_1, R_2) = p, PRIORS, R
    print(f"P(decide C2 | C1) = {f.integral(p_1, R_2):.6f}")
    print(f"P(decide C1 | C2) = {f.integral(p_2, R_1):.6f}")
    print(f"error probability = {f.error_probability(p_1, p_2, P_1, P_2, R_1, R_2):.6f}")
    for label, p_k, loss_k in zip(DENSITIES, p, LOSS):
        print(f"risk of class {label}  = {f.class_risk(p_k, loss_k, R):.6f}")
    print(f"average risk      = {f.average_risk(p, PRIORS, LOSS, R):.6f}")


if __name__ == "__main__":
    main()
