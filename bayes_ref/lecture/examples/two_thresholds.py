"""Two Gaussians on a line: the threshold of least error, and that of least risk."""

from __future__ import annotations

# In a copy of your own, write the package's name for the three dots.
from ... import BayesClassifier, Normal, assess_rule, decision_regions, likelihood_ratio_test

DENSITIES = {"C1": Normal(mean=0, variance=0.5), "C2": Normal(mean=1, variance=0.5)}
PRIORS = [0.5, 0.5]
LOSS = [[0.0, 0.5], [1.0, 0.0]]  # a row for each truth, a column for each decision


def main() -> None:
    model = BayesClassifier(PRIORS, DENSITIES, LOSS)
    for label, density in DENSITIES.items():
        print(f"{label}: {density}, prior {model.priors[label]:g}")
    print(f"loss: {LOSS}")

    print("\n1. Least error: decide as if all mistakes cost the same.")
    show(model, decider=model.with_loss(None))

    print("\n2. Least risk: let the loss move the threshold.")
    show(model, decider=model)


def show(model: BayesClassifier, decider: BayesClassifier) -> None:
    """Print the decider's regions, and what they cost under the model's loss."""
    threshold = likelihood_ratio_test(decider, 0).threshold  # the same at every x
    print(f"decide C1 when p1(x) / p2(x) > {threshold:.6g}, that is:")
    for low, high, decision in decision_regions(decider):
        print(f"  {decision} from {low:.6g} to {high:.6g}")

    result = assess_rule(model, decider.decide)
    print(f"P(decide C2 | C1) = {result.confusion['C1']['C2']:.6f}")
    print(f"P(decide C1 | C2) = {result.confusion['C2']['C1']:.6f}")
    print(f"error probability = {result.error.value:.6f}")
    for label, risk in result.class_risks.items():
        print(f"risk of class {label}  = {risk:.6f}")
    print(f"average risk      = {result.risk.value:.6f}")


if __name__ == "__main__":
    main()
