"""What a check found, and how it reads."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from textwrap import indent

from ..decision.layout import printable
from .values import Value, literal

_SHOWN = 3  # findings that a report prints in full
# The most characters of a finding's code, of a message or an output, and of a one-line summary.
_CODE, _LINE, _BRIEF = 1600, 600, 160
_CONVENTIONS = "Conventions explain this. To check against them:"
_CUT_SHORT = (
    "\n# Cut short. For the whole, print finding.code or report.text(whole=True), or add --all."
)
_POLICIES = "Policies that differ from ours, and are no faults. Allow {} to accept them:"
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
        return printable(f"<Finding {self._summary}>")

    def __str__(self) -> str:
        return printable(self._text(whole=False))

    def _text(self, whole: bool) -> str:
        why = {"explanation": self.explanation} if self.explanation else {"hint": self.hint}
        outputs = {"expected:": self.expected, "actual:": self.actual}
        lines = [
            _cut(self.message, _LINE),
            *(f"{name}: {text}" for name, text in why.items() if text),
            "",
            indent(self.code if whole else self._short_code, "    "),
            "",
            *(
                f"{name:9} {_cut(literal(v), _LINE)}"
                for name, v in outputs.items()
                if v is not None
            ),
            f"tolerance: {self.tolerance:.2g}" if self.tolerance else "",
        ]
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
        return f"{self._title} {_cut(' '.join((self.explanation or self.message).split()), _BRIEF)}"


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
        in_full = whole or not self.faults
        lists: dict[str, Sequence[str]] = {
            "Also failed:": [f._summary for f in self.faults if not any(f is own for own in shown)],
            _POLICIES.format([f.family for f in self.policies]): [
                f._text(whole) if in_full else f._summary for f in self.policies
            ],
            _CONVENTIONS: [self.call] if self.call else [],
            _STALE: self.stale,
            "Not run:": [f"{families}: {why}" for families, why in self._reasons],
        }
        listed = (_listed(title, entries) for title, entries in lists.items() if entries)
        return printable("\n\n".join([self.headline, *(f._text(whole) for f in shown), *listed]))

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
        rare = {"failed as known": self.known, "too sensitive to judge": self.too_sensitive}
        counts = f"{len(self.passed)} passed, {len(self.failed)} failed" + "".join(
            f", {len(cases)} {what}" for what, cases in rare.items() if cases
        )
        remark = "; only policies differ" if self.policies and not self.faults else ""
        return f"{self.subject}: {self.verdict} ({counts}{remark})"

    @property
    def _reasons(self) -> list[tuple[str, str]]:
        """The families that did not run, grouped by why not."""
        return [
            (", ".join(family for family, own in self.not_run.items() if own == why), why)
            for why in dict.fromkeys(self.not_run.values())
        ]


def _listed(title: str, entries: Iterable[str]) -> str:
    return "\n".join([title, *(indent(entry, "  ") for entry in entries)])


def _cut(text: str, most: int) -> str:
    """Keep both ends, since a message ends in its remark and code ends in its call."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} ... {len(text) - most:,} more characters ... {text[-most // 2 :]}"
