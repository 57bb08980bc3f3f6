"""A decision's working, as a student would write it out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..densities.base import Density, Row
from ..inputs import Label
from ..numerics.arithmetic import INFINITY, exp, log, minus, total
from . import rule
from .layout import Line, as_html, as_text, from_log, text

ByLabel = Mapping[Label, float]

# A list of features or neighbours that is longer than the first prints only so many entries.
_LONGEST, _SHOWN = 20, 10
_LARGE_JOINT = 1000  # beyond it, the six digits shown of each gᵢ may hide what decides


class Voter(NamedTuple):
    """One of the k nearest training rows, numbered from 0."""

    distance: float
    row: int
    label: Label


@dataclass(frozen=True, repr=False)
class Explanation:
    """The numbers behind one decision, by label. Those that may underflow have logarithms too.

    For naive Bayes, ``log_shares[feature][label]`` is ln p(xⱼ|C), and ``skipped`` names the
    features that were missing or had a value that no class has seen. ``ties`` holds the
    other decisions that were as good.

    A Gaussian class has its ``deviation`` x − μ by feature, its ``squared_distance`` d² and its
    ``log_det`` ln det Σ, and its ``log_joint`` is the slides' gᵢ(x). k-NN has each class's
    ``votes`` kᵢ, and its ``neighbors``, each with a ``distance``, a ``row`` and a ``label``.
    A mixture has ``log_components``, each ln πₘp(x|θₘ). With over 20 features, the table has the
    ten whose likelihoods differ most, and the product of the rest. Where six digits of gᵢ(x) hide
    what decides, it also has gᵢ − max g.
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
    deviation: Mapping[Label, Mapping[str, float]]
    squared_distance: ByLabel
    log_det: ByLabel
    neighbors: tuple[Voter, ...]
    votes: Mapping[Label, int]
    log_components: Mapping[Label, tuple[float, ...]]

    def __repr__(self) -> str:
        return as_text([*{**self.prior, **self.risk}], list(self._lines()), self._remarks())

    def _repr_html_(self) -> str:
        return as_html([*{**self.prior, **self.risk}], list(self._lines()), self._remarks())

    def _lines(self) -> Iterator[Line]:
        yield _of_logs("prior", {label: log(P) for label, P in self.prior.items()})
        features = self._weightiest()
        if self.deviation:
            seen = next(iter(self.deviation.values()))
            for name in features or list(seen)[: _shown(len(seen))]:
                own = {label: d[name] for label, d in self.deviation.items()}
                yield _of_numbers(f"  {text(name)} - mu", own, f"  {text(name)} − μ")
            yield _of_numbers("  d^2", self.squared_distance, "  d²")
            yield _of_logs("  det Sigma", self.log_det, "  det Σ")
        for name in features:
            yield _of_logs(f"  {self._feature(name)}", self.log_shares[name])
        if rest := [logs for name, logs in self.log_shares.items() if name not in features]:
            product = {label: total([logs[label] for logs in rest]) for label in self.prior}
            yield _of_logs(f"  {len(rest):,} other features", product)
        if self.votes:
            yield Line(
                "  neighbours", {c: str(k) for c, k in self.votes.items()}, "  neighbours kᵢ"
            )
        for m in range(max(map(len, self.log_components.values()), default=0)):
            parts = {label: own[m] for label, own in self.log_components.items() if own[m:]}
            yield _of_logs(f"  component {m + 1}", parts)
        yield _of_logs("likelihood", self.log_likelihood)
        yield _of_logs("joint", self.log_joint)
        if self.deviation:
            yield _of_numbers("g(x)", self.log_joint, "gᵢ(x)")
            if abs(max(self.log_joint.values())) > _LARGE_JOINT:
                top = max(self.log_posterior.values())
                yield _of_numbers("g - max g", {c: g - top for c, g in self.log_posterior.items()})
        yield _of_logs("evidence", {next(iter(self.prior)): self.log_evidence})
        yield _of_logs("posterior", self.log_posterior)
        yield _of_numbers("risk", self.risk)

    def _weightiest(self) -> list[str]:
        """Return the features, or of many those whose terms differ most between the classes."""

        def weight(name: str) -> float:
            logs = self.log_shares[name].values()
            return max(logs) - min(logs) if max(logs) > -INFINITY else 0

        names = list(self.log_shares)
        return names if len(names) <= _LONGEST else sorted(names, key=weight, reverse=True)[:_SHOWN]

    def _remarks(self) -> list[str]:
        voters = [f"row {i} ({text(c)}) at {d:.6g}" for d, i, c in self.neighbors]
        D = 0 if self.log_shares else max(map(len, self.deviation.values()), default=0)
        skipped = list(map(self._feature, self.skipped))
        tie = f" (tied with {', '.join(map(text, self.ties))})" if self.ties else ""
        remarks = [
            f"nearest: {_listed(voters)}" if voters else "",
            f"x - mu is shown for the first {_SHOWN} of {D:,} features" if D > _LONGEST else "",
            f"skipped as missing or never seen: {_listed(skipped)}" if skipped else "",
            self.note,
            f"decision: {text(self.decision)}{tie}",
        ]
        return list(filter(None, remarks))

    def _feature(self, name: str) -> str:
        return f"{text(name)} = {text(self.x[name])}"


def explanation(
    x: Mapping[str, object],
    seen: Row,
    densities: Mapping[Label, Density],
    priors: ByLabel,
    *,
    terms: Sequence[Sequence[float]],
    g: Sequence[float],
    risk: ByLabel,
    best: Sequence[Label],
) -> Explanation:
    """Return the working for x, given its usable values ``seen`` and its discriminants g.

    For naive Bayes, ``terms`` has each class's ln p(xⱼ|C).
    """

    def by_label(values: Iterable[float]) -> dict[Label, float]:
        return dict(zip(densities, values))

    names, parts = list(x), densities.values()
    present = [j for j, value in enumerate(seen) if value is not None]
    log_likelihoods = [p.log_density(seen) for p in parts]
    log_joints = [log_p + log(P) for log_p, P in zip(log_likelihoods, priors.values())]
    log_evidence = rule.log_evidence(log_joints)
    point = [value for value in seen if isinstance(value, (int, float))]  # all, for a Gaussian
    gaussians = {
        label: own
        for label, p in densities.items()
        if present and p.gaussian and (own := p.marginal(present).gaussian)
    }
    distances = {label: own.distance(point) for label, own in gaussians.items()}
    workings = {label: p.working(seen) for label, p in densities.items()}
    voters = {label: own.voters for label, own in workings.items() if own.voters is not None}
    return Explanation(
        x=x,
        prior=dict(priors),
        log_shares={names[j]: by_label(own[j] for own in terms) for j in present if terms},
        skipped=tuple(name for name, value in zip(names, seen) if value is None),
        likelihood=by_label(map(exp, log_likelihoods)),
        log_likelihood=by_label(log_likelihoods),
        joint=by_label(map(exp, log_joints)),
        log_joint=by_label(log_joints),
        evidence=exp(log_evidence),
        log_evidence=log_evidence,
        posterior=by_label(rule.posteriors(g)),
        log_posterior=by_label(rule.log_posteriors(g)),
        risk=risk,
        decision=best[0],
        ties=tuple(best[1:]),
        note=next(iter(workings.values())).note,
        deviation={
            label: dict(zip((names[j] for j in present), minus(point, own.mean)))
            for label, own in gaussians.items()
        },
        squared_distance={label: d * d for label, d in distances.items()},
        log_det={label: 2 * own.log_sqrt_det for label, own in gaussians.items()},
        neighbors=tuple(sorted(Voter(*one, c) for c, own in voters.items() for one in own)),
        votes={label: len(own) for label, own in voters.items()},
        log_components={
            c: tuple(own.log_components) for c, own in workings.items() if own.log_components
        },
    )


def _of_logs(name: str, logs: ByLabel, symbols: str = "") -> Line:
    return Line(name, {label: from_log(value) for label, value in logs.items()}, symbols)


def _of_numbers(name: str, values: ByLabel, symbols: str = "") -> Line:
    return Line(name, {label: f"{value:.6g}" for label, value in values.items()}, symbols)


def _shown(count: int) -> int:
    return count if count <= _LONGEST else _SHOWN


def _listed(entries: Sequence[str]) -> str:
    hidden = len(entries) - (shown := _shown(len(entries)))
    return ", ".join(entries[:shown]) + (f" and {hidden:,} more" if hidden else "")
