"""Naive Bayes on word counts is the sign of a weighted sum."""

# In a copy of your own, write the package's name for the three dots.
from ... import fit_multinomial_nb, formulas as f

# The slide sets the exercise without data. These counts are made up: +1 is spam, -1 is not.
WORDS = ["prize", "today", "lecture"]
COUNTS = [[3, 1, 0], [2, 1, 0], [0, 1, 2], [1, 0, 3], [0, 2, 1]]
LABELS = [+1, +1, -1, -1, -1]
SMOOTHING = 1
MESSAGES = [[2, 0, 0], [1, 1, 1], [0, 1, 2]]


def main() -> None:
    print("1. Estimate each class's prior, and each word's probability theta in that class.")
    P_minus, P_plus = f.mixture_sampling_priors(LABELS)
    theta = {}
    for y, P in [(+1, P_plus), (-1, P_minus)]:
        own = [row for row, label in zip(COUNTS, LABELS) if label == y]
        theta[y] = f.multinomial_nb_estimate(own, SMOOTHING)
        print(f"y = {y:+}: prior {P:.6f}, theta {by_word(theta[y])}")

    print("\n2. In logarithms the product over the words becomes a sum, so the difference between")
    print("   the classes is linear: b compares the priors, and each weight compares two thetas.")
    w, b = f.multinomial_nb_linear(theta[+1], theta[-1], P_plus, P_minus)
    print(f"b = {b:.6f}, w = {by_word(w)}")

    print("\n3. Then w.x + b is the fitted model's log odds, and its sign is the decision.")
    model = fit_multinomial_nb(COUNTS, LABELS, smoothing=SMOOTHING)
    for x in MESSAGES:
        log_posterior = model.log_posterior(x)
        log_odds, decision = log_posterior[+1] - log_posterior[-1], model.decide(x)
        print(f"x = {x}: w.x + b = {w @ x + b:+.6f}, log odds = {log_odds:+.6f}, y = {decision:+}")


def by_word(values: f.Vector) -> str:
    return "(" + ", ".join(f"{word} {value:.6f}" for word, value in zip(WORDS, values)) + ")"


if __name__ == "__main__":
    main()
