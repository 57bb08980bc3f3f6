"""A positive test for a rare disease, and why the patient is probably well."""

from __future__ import annotations

# In a copy of your own, write the package's name for the three dots.
from ... import BayesClassifier, Categorical, bayes_error

P_ILL = 0.008
P_POSITIVE = {"ill": 0.98, "healthy": 0.03}
COST_OF_A_MISS = 10  # against 1 for a false alarm


def main() -> None:
    model = BayesClassifier(
        priors={"ill": P_ILL, "healthy": 1 - P_ILL},
        densities={
            label: Categorical({"positive": p, "negative": 1 - p})
            for label, p in P_POSITIVE.items()
        },
    )

    print("1. The test is positive. Each joint is prior * likelihood, the evidence is their")
    print("   sum, and each posterior is joint / evidence.")
    print(model.explain("positive"))

    print("\n2. The test is negative.")
    print(model.explain("negative"))

    print("\n3. The chance of a wrong decision adds up the smaller joint of each result.")
    print(f"Bayes error = {bayes_error(model).value:.6g}")

    print(f"\n4. Positive again, but a missed illness costs {COST_OF_A_MISS} false alarms.")
    loss = {"ill": {"ill": 0, "healthy": COST_OF_A_MISS}, "healthy": {"ill": 1, "healthy": 0}}
    print(model.with_loss(loss).explain("positive"))


if __name__ == "__main__":
    main()
