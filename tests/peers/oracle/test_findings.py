import re

import numpy as np
import pytest

from bayes_ref import oracle
from tests.oracle import quick
from tests.oracle.library import SUBJECTS
from tests.peers.oracle import findings, libraries
from tests.peers.oracle.libraries import PEERS

FENCE = re.compile(r"```python\n(.*?)```", re.DOTALL)
REMEDY = "run python -m tests.peers.oracle.findings"


@pytest.mark.parametrize("i", range(len(PEERS)), ids=[peer.title for peer in PEERS])
def test_known_faults_are_found_unaided(i):
    peer, report = PEERS[i], findings.reports()[i]
    failing = {finding.family for finding in report.findings}
    assert failing >= set(peer.faults), str(report)
    if report.verdict != "wrong":  # then one fault fails nearly every family
        assert failing == {*peer.faults, *peer.documented}, str(report)


@pytest.mark.parametrize("peer", [p for p in PEERS if p.conventions], ids=lambda peer: peer.title)
def test_conventions_are_named(peer):
    report = findings.undeclared(peer)
    assert (report.verdict, report.conventions) == ("wrong", peer.conventions)


@pytest.mark.parametrize(
    ("subject", "mine", "family"),
    [
        ("lda", libraries.lda, "far-class"),
        ("qda", libraries.qda, "small-units"),
        ("qda", libraries.qda, "near-collinear"),
        ("lda", libraries.lda, "near-collinear"),
    ],
)
def test_what_is_put_down_to_tol_goes_with_it(subject, mine, family):
    def probabilities(**options):
        function = mine(**options)
        return (lambda *data: np.exp(function(*data))) if subject == "lda" else function

    assert not quick.check(subject, probabilities(), family, floor=1e-3)
    assert quick.check(subject, probabilities(tol=1e-30), family, floor=1e-3)


def test_page_is_current_outside_its_examples():
    # Another machine's last digits can lead the shrinking to other rows.
    kept = findings.PAGE.read_text(encoding="utf-8")
    assert FENCE.sub("", kept) == FENCE.sub("", findings.page()), REMEDY


def test_each_example_on_the_page_still_fails():
    examples = FENCE.findall(findings.PAGE.read_text(encoding="utf-8"))
    peers = [peer for peer in PEERS for _ in peer.faults]
    assert len(examples) == len(peers), REMEDY
    for peer, code in zip(peers, examples):
        names = {}
        exec(re.sub(r"(?m)^\w+\(.*\)$", "", code), {}, names)
        data = [names.pop(name) for name in SUBJECTS[peer.subject].arguments]
        report = oracle.compare(peer.subject, peer.mine, *data, **names, **peer.settings)
        assert report.findings, f"{peer.title} now passes:\n{code}"
