"""What a check found, and how it reads."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import indent, shorten

from .nested import Value, literal

_SHOWN = 3  # findings that a report prints in full


@dataclass(frozen=True)
class Finding:
    """One family's first failure, on an input shrunk as far as it still fails.

    ``tolerance`` is the absolute one of the number that ``message`` names. ``explanation`` is
    empty unless the output matches a known variant. ``code`` repeats the call.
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

    def __str__(self) -> str:
        lines = [self.message]
        if self.explanation:
            lines.append(f"explanation: {self.explanation}")
        elif self.hard and self.hint:
            lines.append(f"hint: {self.hint}")
        lines += ["", indent(self.code, "    "), ""]
        if self.expected is not None:
            lines.append(f"expected: {literal(self.expected)}")
        if self.actual is not None:
            lines.append(f"actual:   {shorten(literal(self.actual), 2000)}")
        if self.tolerance:
            lines.append(f"tolerance: {self.tolerance:.2g}")
        return f"{self._title}\n" + indent("\n".join(lines).rstrip(), "  ")

    @property
    def _title(self) -> str:
        return f"{self.family} ({'hard' if self.hard else 'ordinary'}):"


@dataclass(frozen=True, repr=False)
class Report:
    """The result of a check. Print it.

    ``passed``, ``failed`` and ``too_sensitive`` name cases. ``not_run`` says, by family, why not.
    """

    subject: str
    findings: tuple[Finding, ...]
    passed: tuple[str, ...]
    failed: tuple[str, ...]
    too_sensitive: tuple[str, ...]
    not_run: Mapping[str, str]

    @property
    def verdict(self) -> str:
        """One of "agrees", "fragile" if only hard cases fail, and "wrong" if an ordinary one does.

        It is "inconclusive" if there was no case that could be judged.
        """
        if self.findings:
            return "fragile" if all(finding.hard for finding in self.findings) else "wrong"
        return "agrees" if self.passed else "inconclusive"

    def __repr__(self) -> str:
        return f"<Report {self._headline}>"

    def __str__(self) -> str:
        return self._text(_SHOWN)

    @property
    def _headline(self) -> str:
        counts = f"{len(self.passed)} passed, {len(self.failed)} failed"
        if self.too_sensitive:
            counts += f", {len(self.too_sensitive)} too sensitive to judge"
        return f"{self.subject}: {self.verdict} ({counts})"

    def _text(self, most: int) -> str:
        """Return the report. A finding that repeats an explanation takes one line."""
        shown: list[Finding] = []
        brief = []
        for finding in self.findings:
            known = finding.explanation and finding.explanation in (f.explanation for f in shown)
            if len(shown) < most and not (known and most < len(self.findings)):
                shown.append(finding)
            else:
                what = finding.explanation or finding.message
                brief.append(f"  {finding._title} {shorten(what, 110)}")
        parts = [self._headline, *map(str, shown)]
        if brief:
            parts.append("\n".join(["Also failed:", *brief]))
        reasons: dict[str, list[str]] = {}
        for family, reason in self.not_run.items():
            reasons.setdefault(reason, []).append(family)
        if reasons:
            lines = (f"  {', '.join(families)}: {why}" for why, families in reasons.items())
            parts.append("\n".join(["Not run:", *lines]))
        return "\n\n".join(parts)
