"""What a check found, and how it reads."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from textwrap import indent

from ...decision.layout import printable
from ..values import Value, grouped, literal

_SHOWN = 3  # findings that a report prints in full
# The most characters of a finding's code, of a message or an output, and of a one-line summary.
_CODE, _LINE, _BRIEF = 1600, 600, 160
_CONVENTIONS = "Conventions explain this. To check against them:"
_CUT_SHORT = (
    "\n# Cut short. For the whole, print finding.code or report.text(whole=True), or add --all."
)
_STALE = "Known to fail, but no longer failing. Take these out of known:"
_INPUT = "<details><summary>Input</summary><pre>{}</pre></details>"


@dataclass(frozen=True, repr=False)
class Finding:
    """One family's first failure, on an input shrunk as far as it still fails.

    ``tolerance`` is the absolute one of the number that ``message`` names. ``explanation`` is
    empty unless the output matches a known variant. ``code`` repeats the call. A ``policy`` is
    no numerical fault, but another choice than ours where the formula gives no answer.
    ``least_size`` is the number of rows, columns, classes or queries from which it shows, or 0.
    ``case`` is the id of the case that failed.
    """

    family: str
    hard: bool
    message: str
    expected: Value
    actual: Value
    tolerance: float
    explanation: str
    inputs: Mapping[str, Value]
    code: str
    hint: str
    policy: bool = False
    least_size: int = 0
    case: str = ""

    def __repr__(self) -> str:
        return printable(f"<Finding {self._title} {self._summary}>")

    def __str__(self) -> str:
        return printable(self._text(whole=False))

    def _text(self, whole: bool) -> str:
        lines = [_cut(self.message, _LINE)]
        if self.explanation:
            lines.append(f"explanation: {self.explanation}")
        elif self.hint:
            lines.append(f"hint: {self.hint}")
        lines += ["", indent(self.code if whole else self._short_code, "    "), ""]
        if self.expected is not None:
            lines.append(f"expected: {_cut(literal(self.expected), _LINE)}")
        if self.actual is not None:
            lines.append(f"actual:   {_cut(literal(self.actual), _LINE)}")
        if self.tolerance:
            lines.append(f"tolerance: {self.tolerance:.2g}")
        return f"{self._title}\n" + indent("\n".join(lines).rstrip(), "  ")

    @property
    def _short_code(self) -> str:
        return _cut(self.code, _CODE) + _CUT_SHORT * (len(self.code) > _CODE)

    @property
    def _kind(self) -> str:
        return "policy" if self.policy else "hard" if self.hard else "ordinary"

    @property
    def _title(self) -> str:
        return f"{self.family} ({self._kind}):"

    @property
    def _summary(self) -> str:
        return _cut(" ".join((self.explanation or self.message).split()), _BRIEF)


@dataclass(frozen=True, repr=False)
class Report:
    """The result of a check. Print it. It is true only if the verdict is "agrees".

    ``passed``, ``failed`` and ``too_sensitive`` name cases. ``not_run`` says, by family, why not.
    ``conventions`` holds the settings that explain the findings, and ``call`` checks against them.
    ``known`` names the cases that failed as expected, and ``stale`` the entries that did not.
    """

    subject: str
    findings: tuple[Finding, ...]
    passed: tuple[str, ...]
    failed: tuple[str, ...]
    too_sensitive: tuple[str, ...]
    not_run: Mapping[str, str]
    conventions: Mapping[str, Value] = field(default_factory=dict)
    call: str = ""
    known: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        """One of "agrees", "fragile" if only hard cases fail, and "wrong" if an ordinary one does.

        It is "stale" if all that is amiss is an entry of ``known`` that no longer fails, and
        "inconclusive" if there was no case that could be judged.
        """
        if self.findings:
            return "fragile" if all(finding.hard for finding in self.findings) else "wrong"
        if self.stale:
            return "stale"
        return "agrees" if self.passed or self.known else "inconclusive"

    @property
    def faults(self) -> tuple[Finding, ...]:
        """The findings that are not policies."""
        return tuple(finding for finding in self.findings if not finding.policy)

    @property
    def policies(self) -> tuple[Finding, ...]:
        """The findings in which the candidate's policy differs from ours."""
        return tuple(finding for finding in self.findings if finding.policy)

    def __bool__(self) -> bool:
        return self.verdict == "agrees"

    def __repr__(self) -> str:
        return f"<Report {self.headline}>"

    def __str__(self) -> str:
        return self.text()

    def text(self, *, whole: bool = False) -> str:
        """Return a few findings with their inputs cut short, or the ``whole`` of every one."""
        shown: list[Finding] = []
        for finding in sorted(self.faults, key=lambda f: (f.hard, not f.least_size)):
            known = finding.explanation and finding.explanation in (f.explanation for f in shown)
            if whole or (len(shown) < _SHOWN and not known):
                shown.append(finding)
        parts = [self.headline, *(finding._text(whole) for finding in shown)]
        if others := [f for f in self.faults if not any(f is own for own in shown)]:
            parts.append(_listed("Also failed:", (f"{f._title} {f._summary}" for f in others)))
        if self.policies:
            names = [finding.family for finding in self.policies]
            title = (
                f"Policies that differ from ours, and are no faults. Allow {names} to accept them:"
            )
            in_full = whole or not self.faults
            texts = (
                f._text(whole) if in_full else f"{f._title} {f._summary}" for f in self.policies
            )
            parts.append(_listed(title, texts))
        if self.call:
            parts.append(_listed(_CONVENTIONS, [self.call]))
        if self.stale:
            parts.append(_listed(_STALE, self.stale))
        if self.not_run:
            parts.append(_listed("Not run:", (f"{names}: {why}" for names, why in self._reasons)))
        return printable("\n\n".join(parts))

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: str, more: str = "") -> str:
            texts = [escape(_cut(cell, _LINE)) for cell in cells]
            texts[-1] += more
            return "".join(
                ["<tr>", *(f'<{tag} style="text-align:left">{t}</{tag}>' for t in texts), "</tr>"]
            )

        rows = [row("th", "Family", "Kind", "What happened", "Why")]
        for f in self.faults + self.policies:
            code = _INPUT.format(escape(f._short_code))
            rows.append(row("td", f.family, f._kind, f.message, f.explanation or f.hint, more=code))
        rows += [row("td", entry, "stale", "", _STALE) for entry in self.stale]
        rows += [row("td", names, "not run", "", why) for names, why in self._reasons]
        table = f"<table>{''.join(rows)}</table>" if rows[1:] else ""
        call = f"<p>{_CONVENTIONS}</p><pre>{escape(self.call)}</pre>" if self.call else ""
        body = f"<p><b>{escape(self.headline)}</b></p>{table}{call}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # a $ is no mathematics

    @property
    def headline(self) -> str:
        """The subject, the verdict and the counts, in one line."""
        counts = f"{len(self.passed)} passed, {len(self.failed)} failed"
        if self.known:
            counts += f", {len(self.known)} failed as known"
        if self.too_sensitive:
            counts += f", {len(self.too_sensitive)} too sensitive to judge"
        if self.policies and not self.faults:
            counts += "; only policies differ"
        return f"{self.subject}: {self.verdict} ({counts})"

    @property
    def summary(self) -> str:
        """The subject, the verdict and what first went wrong, in one line."""
        if not self.findings:
            return " ".join([self.headline, *self.stale])
        first = min(self.findings, key=lambda finding: (finding.hard, finding.policy))
        families = ", ".join(finding.family for finding in self.findings)
        hard_ones = f" ({families})" if first.hard else ""
        return printable(f"{self.subject}: {self.verdict}: {first._summary}{hard_ones}")

    @property
    def _reasons(self) -> list[tuple[str, str]]:
        reasons = grouped(self.not_run.values(), self.not_run.keys())
        return [(", ".join(families), why) for why, families in reasons.items()]


def _listed(title: str, entries: Iterable[str]) -> str:
    return "\n".join([title, *(indent(entry, "  ") for entry in entries)])


def _cut(text: str, most: int) -> str:
    """Keep both ends, since a message ends in its remark and code ends in its call."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} ... {len(text) - most:,} more characters ... {text[-most // 2 :]}"
