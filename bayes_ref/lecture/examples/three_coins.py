"""Expectation-maximisation for two biased coins, one of which a hidden toss picks."""

# In a copy of your own, write the package's name for the three dots.
from ... import formulas as f

SEQUENCES = ["HHHT", "HTHT", "HHHT", "HTTH"]  # all of one length
LAMBDA, P, Q = 0.3, 0.6, 0.8  # a first guess; the slide has none
STEPS = 40

TOSSES = len(SEQUENCES[0])
HEADS = [sequence.count("H") for sequence in SEQUENCES]

Theta = tuple[float, float, float]


def main() -> None:
    print("1. Start from a guess. Coin 1 is picked with chance lambda and lands heads with")
    print("   chance p; coin 2 lands heads with chance q. LL is the sequences' log-likelihood.")
    theta = (LAMBDA, P, Q)
    show(0, theta)

    print("\n2. E-step: by Bayes rule, how likely is it that coin 1 made each sequence?")
    for sequence, h, gamma in zip(SEQUENCES, HEADS, f.three_coin_e_step(HEADS, TOSSES, theta)):
        print(f"{sequence}  {h} heads  P(coin 1) = {gamma:.6f}")

    print("\n3. M-step: refit each coin, with those probabilities as weights.")
    theta = f.three_coin_em(HEADS, TOSSES, theta)
    show(1, theta)

    print("\n4. Repeat. LL never falls.")
    for step in range(2, STEPS + 1):
        theta = f.three_coin_em(HEADS, TOSSES, theta)
        if step in (2, 3, 5, 10, STEPS):
            show(step, theta)

    print("\n5. Compare one coin alone. If it does as well, the data show no second coin,")
    print("   and lambda is only a trace of the first guess.")
    p = sum(HEADS) / (TOSSES * len(HEADS))
    print(f"p = {p:.6f}  LL = {f.log_likelihood(SEQUENCES, one_coin, p):.6f}")


def one_coin(sequence: str, p: float) -> float:
    return f.bernoulli_likelihood([toss == "H" for toss in sequence], [p] * TOSSES)


def either_coin(sequence: str, theta: Theta) -> float:
    lambda_, p, q = theta
    return f.mixture_density([one_coin(sequence, p), one_coin(sequence, q)], [lambda_, 1 - lambda_])


def show(step: int, theta: Theta) -> None:
    lambda_, p, q = theta
    LL = f.log_likelihood(SEQUENCES, either_coin, theta)
    print(f"step {step:<3} lambda = {lambda_:.6f}  p = {p:.6f}  q = {q:.6f}  LL = {LL:.6f}")


if __name__ == "__main__":
    main()
