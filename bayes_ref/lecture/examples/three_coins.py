"""Expectation-maximisation for two biased coins, one of which a hidden toss picks."""

from __future__ import annotations

from math import comb, log

# In a copy of your own, write the package's name for the three dots.
from ... import Binomial, Mixture, e_step, em_step, log_likelihood, m_step

SEQUENCES = ["HHHT", "HTHT", "HHHT", "HTTH"]  # all of one length
LAMBDA, P, Q = 0.3, 0.6, 0.8  # a first guess; the slide has none
STEPS = 40


def main() -> None:
    heads, tosses = [sequence.count("H") for sequence in SEQUENCES], len(SEQUENCES[0])
    coins = Mixture([LAMBDA, 1 - LAMBDA], [Binomial(tosses, P), Binomial(tosses, Q)])

    print("1. Start from a guess. Coin 1 is picked with chance lambda and lands heads with")
    print("   chance p; coin 2 lands heads with chance q. LL is the sequences' log-likelihood.")
    show(0, coins, heads)

    print("\n2. E-step: by Bayes rule, how likely is it that coin 1 made each sequence?")
    gamma = e_step(heads, coins)
    for sequence, h, (first, _) in zip(SEQUENCES, heads, gamma):
        print(f"{sequence}  {h} heads  P(coin 1) = {first:.6f}")

    print("\n3. M-step: refit each coin, with those probabilities as weights.")
    coins = m_step(heads, gamma, coins)
    show(1, coins, heads)

    print("\n4. Repeat. LL never falls.")
    for step in range(2, STEPS + 1):
        coins = em_step(heads, coins)
        if step in (2, 3, 5, 10, STEPS):
            show(step, coins, heads)

    print("\n5. Compare one coin alone. If it does as well, the data show no second coin,")
    print("   and lambda is only a trace of the first guess.")
    one = Binomial.fit(heads, trials=tosses)
    print(f"p = {one.p:.6f}  LL = {of_sequences(one, heads):.6f}")


def show(step: int, coins: Mixture, heads: list[int]) -> None:
    p, q = (coin.p for coin in coins.components if isinstance(coin, Binomial))
    parameters = f"lambda = {coins.weights[0]:.6f}  p = {p:.6f}  q = {q:.6f}"
    print(f"step {step:<3} {parameters}  LL = {of_sequences(coins, heads):.6f}")


def of_sequences(model: Binomial | Mixture, heads: list[int]) -> float:
    """A Binomial counts every order of the heads, and each sequence is just one of them."""
    orders = [comb(len(SEQUENCES[0]), h) for h in heads]
    return log_likelihood(model, heads) - sum(map(log, orders))


if __name__ == "__main__":
    main()
