import pytest

from bayes_ref.lecture.notation import plain, plain_math


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{a + b}{2}", "(a + b)/2"),
        (r"\frac{k}{NV}", "k/(NV)"),
        (r"\frac{(x - \mu)^2}{2\sigma^2}", "(x − μ)²/(2σ²)"),
        (r"\frac{\sum_j h_j}{m}", "(∑ⱼ hⱼ)/m"),
        (r"\frac{1}{N} \sum_k x_k", "(1/N) ∑ₖ xₖ"),
        (r"\frac{w}{\lVert w \rVert^2}", "w/‖w‖²"),
        (r"\frac{1}{\lvert a \rvert \lvert b \rvert}", "1/(|a| |b|)"),
        (r"-\tfrac{1}{2}x^\top \Sigma_i^{-1} x", "−½xᵀ Σᵢ⁻¹ x"),
        (r"a^\beta b^{1 - \beta}", "a^β b^(1 − β)"),
        (r"\sqrt{N} \sqrt{\det S}", "√N √(det S)"),
        (r"P(C_i \mid x), \quad \hat{p}(x)", "P(Cᵢ|x),   p̂(x)"),
        (r"\exp\left(\sum_j f_j\right)", "exp(∑ⱼ fⱼ)"),
        (r"\mathcal{N}(\mu_N, 1)", "𝒩(μ_N, 1)"),
    ],
)
def test_plain_math(tex, text):
    assert plain_math(tex) == text


def test_prose_is_left_alone():
    assert plain("a well-known x_1, and $x_1 - 1$") == "a well-known x_1, and x₁ − 1"


def test_an_unknown_command_is_not_passed_through():
    with pytest.raises(KeyError, match="oint"):
        plain_math(r"\oint f")
