"""A decision's working, as a student would write it out."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..inputs.checks import Label
from ..numerics.arithmetic import log

ByLabel = Mapping[Label, float]


@dataclass(frozen=True)
class Explanation:
    """The numbers behind one decision, by label. Those that may underflow have logarithms too.

    For naive Bayes, ``log_shares[feature][label]`` is ln p(xⱼ|C), and ``skipped`` names the
    features that were missing or had a value that no class has seen. ``ties`` holds the
    other decisions that were as good.
    """

    x: Mapping[str, object]
    prior: ByLabel
    log_shares: Mapping[str, ByLabel]
    skipped: tuple[str, ...]
    likelihood: ByLabel
    log_likelihood: ByLabel
    joint: ByLabel
    log_joint: ByLabel
    evidence: float
    log_evidence: float
    posterior: ByLabel
    log_posterior: ByLabel
    risk: ByLabel
    decision: Label
    ties: tuple[Label, ...]
    note: str

    def __str__(self) -> str:
        def line(name: str, logs: Iterable[float]) -> list[str]:
            return [name, *map(_from_log, logs)]

        table = [
            ["", *map(_text, self.risk)],
            line("prior", map(log, self.prior.values())),
            *(
                line(f"  {_text(name)} = {_text(self.x[name])}", logs.values())
                for name, logs in self.log_shares.items()
            ),
            line("likelihood", self.log_likelihood.values()),
            line("joint", self.log_joint.values()),
            line("evidence", [self.log_evidence]),
            line("posterior", self.log_posterior.values()),
            ["risk", *(f"{risk:.6g}" for risk in self.risk.values())],
        ]
        tie = f" (tied with {', '.join(map(_text, self.ties))})" if self.ties else ""
        skipped = ", ".join(f"{_text(name)} = {_text(self.x[name])}" for name in self.skipped)
        remarks = [skipped and f"skipped as missing or never seen: {skipped}", self.note]
        lines = [*_aligned(table), *filter(None, remarks), f"decision: {_text(self.decision)}{tie}"]
        return "\n".join(lines)


def _from_log(value: float) -> str:
    """Write exp(value) to six digits, even beyond the range of floats."""
    if abs(value) < 700 or math.isinf(value):
        return f"{math.exp(value):.6g}"
    if abs(value) > 1e8:  # the logarithm no longer has the digits for a mantissa
        return f"exp({value:.6g})"
    power, rest = divmod(float(value) / math.log(10), 1)
    return f"{10**rest:.6g}e{int(power):+d}"


def _text(value: object) -> str:
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else repr(text)


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(len(row[j]) for row in table if j < len(row)) for j in range(len(table[0]))]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in table
    ]
