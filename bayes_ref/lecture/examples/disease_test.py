"""A positive test for a rare disease, and why the patient is probably well."""

# In a copy of your own, write the package's name for the three dots.
from ... import formulas as f

P_ILL = 0.008
P_POSITIVE = [0.98, 0.03]  # for the ill, and for the healthy
COST_OF_A_MISS = 10  # against 1 for a false alarm

CLASSES = ["ill", "healthy"]
PRIORS = [P_ILL, 1 - P_ILL]


def main() -> None:
    positive, negative = P_POSITIVE, [1 - p for p in P_POSITIVE]

    print("1. The test is positive. Each joint is likelihood * prior, the evidence is their")
    print("   sum, and each posterior is joint / evidence.")
    work_through(positive)

    print("\n2. The test is negative.")
    work_through(negative)

    print("\n3. The chance of a wrong decision adds up P(error | result) * P(result).")
    error = 0.0
    for likelihoods in (positive, negative):
        posteriors = f.bayes_rule(likelihoods, PRIORS)
        decision = f.two_class_rule(likelihoods, PRIORS)
        error += f.conditional_error(posteriors, decision) * f.evidence(likelihoods, PRIORS)
    print(f"Bayes error = {error:.6g}")

    print(f"\n4. Positive again, but a missed illness costs {COST_OF_A_MISS} false alarms.")
    loss = [[0, COST_OF_A_MISS], [1, 0]]  # a row for each truth, a column for each decision
    risks = f.pointwise_risks(positive, PRIORS, loss) / f.evidence(positive, PRIORS)
    show("risk", *risks)
    print(f"decision: {CLASSES[f.minimum_risk_rule(positive, PRIORS, loss)]}")


def work_through(likelihoods: list[float]) -> None:
    print(" " * 10 + "".join(f"{name:>13}" for name in CLASSES))
    show("likelihood", *likelihoods)
    show("prior", *PRIORS)
    show("joint", *(p * P for p, P in zip(likelihoods, PRIORS)))
    show("evidence", f.evidence(likelihoods, PRIORS))
    show("posterior", *f.bayes_rule(likelihoods, PRIORS))
    print(f"decision: {CLASSES[f.two_class_rule(likelihoods, PRIORS)]}")


def show(name: str, *values: float) -> None:
    print(f"{name:<10}" + "".join(f"{value:13.6g}" for value in values))


if __name__ == "__main__":
    main()
