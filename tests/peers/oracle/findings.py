"""Write docs/findings.md. Run as ``python -m tests.peers.oracle.findings``."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from bayes_ref import oracle
from bayes_ref.oracle.values import literal
from tests.peers.oracle.libraries import PEERS

PAGE = Path(__file__).parents[3] / "docs" / "findings.md"

HEAD = """\
# What the oracle finds in other libraries

Each library below went through [`oracle.check`](oracle.md) on the cases that any candidate gets at
seed 0, in float64. `python -m tests.peers.oracle.findings` writes this page, and
`tests/peers/oracle/libraries.py` has each call.

*Fragile* means right on all ordinary data. The verdicts and inputs are the oracle's. Whether a
failure is a fault or documented behaviour is our reading, as is the sentence on each.
"""


@cache
def reports():
    return [oracle.check(peer.subject, peer.mine, **peer.settings) for peer in PEERS]


def explanation_of_default(peer):
    report = oracle.check(peer.subject, peer.plain, **peer.settings)
    return report.verdict, report.findings[0].explanation.partition(";")[0]


def library(peer):
    return f"{peer.package} {version(peer.package)}"


def example(finding):
    """What may differ between machines stays inside the fence."""
    notes = [finding.message, finding.explanation]
    if finding.expected is not None:
        notes.append(f"expected {literal(finding.expected)}")
    return ["```python", finding.code, *(f"# {note}" for note in notes if note), "```", ""]


def page():
    pairs = list(zip(PEERS, reports()))
    lines = [HEAD, "## Verdicts", ""]
    lines += ["| Library | Call | Subject | Verdict | Faults |", "|---|---|---|---|---|"]
    for peer, report in pairs:
        faults = ", ".join(f.family for f in report.findings if f.family in peer.faults)
        cells = library(peer), f"`{peer.title}`", peer.subject, report.verdict, faults
        lines.append(f"| {' | '.join(cells)} |")
    lines += ["", "## Documented conventions", ""]
    lines += ["These defaults are choices, not faults. The verdicts above are with them off.", ""]
    lines += ["| Library | Default | Verdict with it | The oracle's explanation |"]
    lines += ["|---|---|---|---|"]
    for peer in (peer for peer in PEERS if peer.plain):
        cells = library(peer), peer.convention, *explanation_of_default(peer)
        lines.append(f"| {' | '.join(cells)} |")
    lines += ["", "These failures follow from how a call or its options are defined.", ""]
    lines += ["| Call | Family | Behaviour |", "|---|---|---|"]
    for peer, report in pairs:
        for family in (f.family for f in report.findings if f.family in peer.documented):
            lines.append(f"| `{peer.title}` | {family} | {peer.documented[family]} |")
    lines += ["", "## Faults", ""]
    lines += [
        "Each input is the smallest that the oracle reached. The last line of code wraps the call.",
        "",
    ]
    for peer, report in pairs:
        faults = [f for f in report.findings if f.family in peer.faults]
        lines += [f"### {library(peer)}: `{peer.title}`", ""] if faults else []
        for finding in faults:
            lines += [f"**{finding.family}.** {peer.faults[finding.family]}", "", *example(finding)]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
