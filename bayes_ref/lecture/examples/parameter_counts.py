"""How many numbers a full table needs, and how few naive Bayes does."""

# In a copy of your own, write the package's name for the three dots.
from ... import formulas as f

CLASSES = 2
VALUES = 2  # of each feature
FEATURES = [1, 2, 3, 10, 30, 31]
MANY = 3_000_000_000


def main() -> None:
    print(
        f"1. There are {CLASSES} classes, and each feature has {VALUES} values. A full table gives"
    )
    print("   each class a probability for every combination of values, and naive Bayes one")
    print("   for every value. Probabilities that must sum to 1 have one less that is free.")
    print(f"{'features':>8}  {'full table':>15}  {'naive Bayes':>11}")
    for features in FEATURES:
        full, naive = f.parameter_counts(D=features, M=CLASSES, J=VALUES)
        print(f"{features:>8}  {full:>15,}  {naive:>11,}")

    print(f"\n2. When does the full table pass {MANY:,}? (See erratum E15.)")
    for features in range(1, 1000):
        full, _ = f.parameter_counts(D=features, M=CLASSES, J=VALUES)
        if full > MANY:
            print(f"at {features} features")
            break


if __name__ == "__main__":
    main()
