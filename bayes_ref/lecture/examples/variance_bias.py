"""Why the maximum-likelihood variance is too small on average, and by how much."""

from random import Random

# In a copy of your own, write the package's name for the three dots.
from ... import Normal, formulas as f, sample_variance_quality, simulate_estimator

TRUTH = Normal(mean=10, variance=4)
N = 5
TRIALS = 4000
SEED = 0


def main() -> None:
    print(f"1. Draw {N} values from {TRUTH}.")
    rng = Random(SEED)
    sample = [TRUTH.sample(rng) for _ in range(N)]
    print("sample:", ", ".join(f"{x:.3f}" for x in sample))
    about_true_mean = f.ml_variance_known_mean(sample, TRUTH.mean)
    print(f"variance about the true mean {TRUTH.mean:g}: {about_true_mean:.4f}")
    mean = sum(sample) / N
    print(f"variance about the sample's mean {mean:.4f}: {f.sample_variance(sample):.4f}")

    print("\n2. The second is never the larger. It falls short by the squared error of the")
    print("   sample's mean, which on average is that mean's variance.")
    _, variance_of_mean, _ = f.sample_mean_moments(TRUTH.mean, TRUTH.variance, N)
    print(f"variance of the sample's mean = {variance_of_mean:.4f}")

    print(f"\n3. Set the theory beside {TRIALS} samples; +- is one standard error.")
    for ddof, divisor in enumerate(["N", "N - 1"]):
        print(f"dividing by {divisor}:")
        compare(ddof)

    print("\n4. The bias fades as the sample grows.")
    for size in (N, 10 * N, 100 * N):
        print(f"N = {size:<4} bias = {f.sample_variance_bias(TRUTH.variance, size):.4f}")


def compare(ddof: int) -> None:
    """Print the quality of the estimator that divides by N - ddof."""

    def estimator(sample: list[float]) -> float:
        return Normal.fit(sample, ddof=ddof).variance

    theory = sample_variance_quality(TRUTH.variance, N, ddof=ddof)
    seen = simulate_estimator(
        estimator, TRUTH.sample, TRUTH.variance, size=N, trials=TRIALS, seed=SEED
    )
    for name, exact, (value, error) in [
        ("bias", theory.bias, seen.bias),
        ("variance", theory.variance, seen.variance),
        ("mean square error", theory.mse, seen.mse),
    ]:
        print(f"  {name:<17} {exact:7.4f} in theory, {value:5.2f} +- {error:.2f} simulated")


if __name__ == "__main__":
    main()
