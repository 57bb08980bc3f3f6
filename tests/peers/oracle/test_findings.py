import re
from functools import partial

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
    assert (report.verdict == "wrong") == peer.is_wrong, str(report)
    if not peer.is_wrong:  # then one fault fails nearly every family
        assert failing == {*peer.faults, *peer.documented}, str(report)


@pytest.mark.parametrize("peer", [p for p in PEERS if p.conventions], ids=lambda peer: peer.title)
def test_conventions_are_named(peer):
    report = findings.undeclared(peer)
    assert (report.verdict, report.conventions) == ("wrong", peer.conventions)


@pytest.mark.parametrize(
    ("subject", "mine", "family"),
    [
        ("lda", libraries.LDA, "far-class"),
        ("qda", libraries.QDA, "small-units"),
        ("qda", libraries.QDA, "near-collinear"),
        ("lda", libraries.LDA, "near-collinear"),
    ],
)
def test_what_is_put_down_to_tol_goes_with_it(subject, mine, family):
    settings = {"allow": quick.only(family), "floor": 1e-3, "output": "proba"}
    assert not oracle.check_estimator(subject, mine, **settings)
    assert oracle.check_estimator(subject, partial(mine, tol=1e-30), **settings)


def test_what_is_put_down_to_var_smoothing_goes_with_it():
    plain = partial(libraries.naive_bayes.GaussianNB, var_smoothing=0)
    assert oracle.check_estimator("gaussian-nb", plain, hard=False)


def test_page_is_current_outside_its_examples():
    # Another machine's last digits can lead the shrinking to other rows.
    kept = findings.PAGE.read_text(encoding="utf-8")
    assert FENCE.sub("", kept) == FENCE.sub("", findings.page()), REMEDY


def assert_differs(peer, code):
    names = {getattr(peer.mine, "__name__", "mine"): peer.mine}
    exec(code, names)
    expected = eval(code.rpartition("# expected ")[2])
    tolerance = re.search(r"± (\S+?)(;|$)", code, re.M)
    assert not np.allclose(names["result"], expected, 0, float(tolerance[1]) if tolerance else 1e-3)


@pytest.mark.filterwarnings("ignore")  # as the oracle does: libraries warn of one-row classes
def test_each_example_on_the_page_still_fails():
    examples = FENCE.findall(findings.PAGE.read_text(encoding="utf-8"))
    peers = [peer for peer in PEERS for _ in peer.faults]
    assert len(examples) == len(peers), REMEDY
    for peer, code in zip(peers, examples):
        if peer.is_class:
            assert_differs(peer, code)
            continue
        names = {}
        exec(re.sub(r"(?m)^\w+\(.*\)$", "", code), {}, names)
        data = [names.pop(name) for name in SUBJECTS[peer.subject].arguments]
        report = oracle.compare(peer.subject, peer.mine, *data, **names, **peer.settings)
        assert report.findings, f"{peer.title} now passes:\n{code}"
