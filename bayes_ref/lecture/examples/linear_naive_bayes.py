"""Naive Bayes on word counts is the sign of a weighted sum."""

from __future__ import annotations

# In a copy of your own, write the package's name for the three dots.
from ... import fit_multinomial_nb, linear_discriminants

# The slide sets the exercise without data. These counts are made up: +1 is spam, -1 is not.
WORDS = ["prize", "today", "lecture"]
COUNTS = [[3, 1, 0], [2, 1, 0], [0, 1, 2], [1, 0, 3], [0, 2, 1]]
LABELS = [+1, +1, -1, -1, -1]
SMOOTHING = 1
MESSAGES = [[2, 0, 0], [1, 1, 1], [0, 1, 2]]


def main() -> None:
    model = fit_multinomial_nb(COUNTS, LABELS, smoothing=SMOOTHING)

    print("1. Fit each class's prior, and each word's smoothed share theta of the class's words.")
    for y in (+1, -1):
        # A message of one word has that word's theta for its likelihood.
        singles = [[int(other == word) for other in WORDS] for word in WORDS]
        theta = [model.explain(single).likelihood[y] for single in singles]
        print(f"y = {y:+}: prior {model.priors[y]:.6f}, theta {by_word(theta)}")

    print("\n2. In logarithms the product over the words becomes a sum, so each class's")
    print("   discriminant is linear: its weights are ln theta, and its constant is ln prior.")
    g = linear_discriminants(model)
    for y in (+1, -1):
        print(f"y = {y:+}: constant {g[y].w0:.6f}, weights {by_word(list(g[y].w))}")

    print("\n3. Subtract the second from the first.")
    w = [plus - minus for plus, minus in zip(g[+1].w, g[-1].w)]
    print(f"b = {g[+1].w0 - g[-1].w0:.6f}, w = {by_word(w)}")

    print("\n4. Then w.x + b is the log of the posterior odds, and its sign is the decision.")
    for x in MESSAGES:
        log_posterior = model.log_posterior(x)
        linear, log_odds = g[+1](x) - g[-1](x), log_posterior[+1] - log_posterior[-1]
        decision = model.decide(x)
        print(f"x = {x}: w.x + b = {linear:+.6f}, log odds = {log_odds:+.6f}, y = {decision:+}")


def by_word(values: list[float]) -> str:
    return "(" + ", ".join(f"{word} {value:.6f}" for word, value in zip(WORDS, values)) + ")"


if __name__ == "__main__":
    main()
