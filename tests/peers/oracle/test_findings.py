import re

import pytest

from bayes_ref import oracle
from bayes_ref.oracle.subjects import SUBJECTS
from tests.peers.oracle import findings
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


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("GaussianNB(var_smoothing=0)", "1e-09 × the largest column's variance"),
        ("GaussianMixture(1, reg_covar=0)", "1e-06 is added to every variance"),
        ("cov(bias=True)", "N − 1"),
    ],
)
def test_conventions_are_named(title, words):
    (peer,) = (peer for peer in PEERS if peer.title == title)
    assert words in findings.explanation_of_default(peer)[1]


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
