"""Write docs/findings.md. Run as ``python -m tests.peers.oracle.findings``."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from bayes_ref.oracle.values import literal
from tests.oracle import quick
from tests.peers.oracle.libraries import NO_ROWS, PEERS

PAGE = Path(__file__).parents[3] / "docs" / "findings.md"

HEAD = """\
# What the oracle finds in other libraries

Each library below went through [the oracle](oracle.md) at seed 0, in float64. scikit-learn's
classifiers need one line each, such as `oracle.check_estimator("gaussian-nb", GaussianNB)`. The
others are wrapped in functions for `oracle.check`. `python -m tests.peers.oracle.findings` writes
this page, and `tests/peers/oracle/libraries.py` has each call.

*Fragile* means right on all ordinary data, and different from the reference on some hard case.
That need not be a fault. The verdicts and inputs are the oracle's. Whether a difference is a fault
or documented behaviour is our reading of the library's docstrings and source, as is the sentence
on each.
"""

ENGINES = """\
## Inference engines

`tox -e engines` tests these results, which are in float32.

**faiss-cpu 1.16.1, `IndexFlatL2`, as `neighbors`: fragile.** It passes every case but one, which
has 131 columns, an offset of 500 and 1,103 queries. The finding reads
"passes with 977 queries, fails with 978". From there on the batch holds more than 128,000 numbers,
and faiss finds its distances by a matrix product, which cancels far from zero. That is a choice
for speed: with the data centred first, it agrees.

**skl2onnx 1.20.0 with onnxruntime 1.32.0, through `check_model`: wrong for two-class LDA.** The
oracle's explanation is that the odds are squared. With the rows 0, 1, 2 in one class and 4, 5, 6
in the other, the graph gives 0.953 at 3.25 where scikit-learn gives 0.818. Its labels are right.
The graphs of three-class LDA and Gaussian naive Bayes agree.
"""


@cache
def reports():
    return [peer.check(**peer.settings) for peer in PEERS]


def undeclared(peer):
    """Return the report on a few ordinary cases when the library's conventions are not declared."""
    return peer.check(allow=[*quick.only("shapes"), "reuse"], output=peer.output)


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
        faults = ", ".join(f.family for f in report.findings if f.family in peer.faults) or "none"
        cells = library(peer), f"`{peer.title}`", peer.subject, report.verdict, faults
        lines.append(f"| {' | '.join(cells)} |")
    lines += ["", "## Conventions", ""]
    lines += [
        "These defaults are choices. Undeclared, each fails the ordinary cases, and the report"
    ]
    lines += ["names the setting that declares it. The verdicts above are with that setting.", ""]
    lines += ["| Call | Default | The oracle's explanation | Setting |", "|---|---|---|---|"]
    for peer in (peer for peer in PEERS if peer.conventions):
        report = undeclared(peer)
        setting = ", ".join(f"`{name}={value}`" for name, value in report.conventions.items())
        why = report.findings[0].explanation.partition(";")[0]
        lines.append(f"| `{peer.title}` | {peer.default} | {why} | {setting} |")
    lines += ["", "## Documented behaviour and policies", ""]
    lines += [
        "These differences are no faults. They follow from how a call or its options are defined."
    ]
    lines += ["", "| Call | Family | Behaviour |", "|---|---|---|"]
    lines += [f"| All of scikit-learn's | {family} | {text} |" for family, text in NO_ROWS.items()]
    for peer, report in pairs:
        own = peer.documented.keys() - NO_ROWS.keys()
        for family in (f.family for f in report.findings if f.family in own):
            lines.append(f"| `{peer.title}` | {family} | {peer.documented[family]} |")
    lines += ["", "## Faults", ""]
    lines += [
        "Each input is the smallest that the oracle reached. `mine` stands for the call.",
        "",
    ]
    for peer, report in pairs:
        faults = [f for f in report.findings if f.family in peer.faults]
        lines += [f"### {library(peer)}: `{peer.title}`", ""] if faults else []
        for finding in faults:
            lines += [f"**{finding.family}.** {peer.faults[finding.family]}", "", *example(finding)]
    return "\n".join([*lines, ENGINES])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
