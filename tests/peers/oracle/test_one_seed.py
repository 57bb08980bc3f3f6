import pytest

from bayes_ref.oracle.subjects import SUBJECTS
from tests.peers.oracle import sweeps
from tests.peers.oracle.planted import BUGS


@pytest.mark.parametrize("dtype", sweeps.DTYPES)
@pytest.mark.parametrize("setting", sweeps.SETTINGS)
def test_no_false_alarm(setting, dtype):
    sweeps.assert_no_false_alarm(setting, dtype, seed=0)


@pytest.mark.parametrize("name", sorted(BUGS))
def test_planted_bug_is_caught(name):
    sweeps.assert_caught(name, seed=0)


def test_every_subject_has_a_planted_bug():
    assert {bug.subject for bug in BUGS.values()} == set(SUBJECTS)
