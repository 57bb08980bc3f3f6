import pytest

from tests.oracle.library import SUBJECTS
from tests.oracle.quick import only
from tests.peers.oracle import planted, speed_bugs, sweeps


@pytest.mark.parametrize("dtype", sweeps.DTYPES)
@pytest.mark.parametrize("setting", sweeps.SETTINGS)
def test_no_false_alarm(setting, dtype):
    sweeps.assert_no_false_alarm(setting, dtype, seed=0, large=False)


@pytest.mark.parametrize("setting", sweeps.TILED)
def test_no_false_alarm_on_long_sums(setting):
    families = "many-rows", "many-columns", "round-sizes", "huge", "large-offset", "shapes"
    sweeps.assert_no_false_alarm(setting, "float32", seed=0, allow=only(*families))


@pytest.mark.parametrize("name", sorted(planted.BUGS))
def test_planted_bug_is_caught(name):
    sweeps.assert_caught(name, seed=0)


# The sweeps have the other half, and the bugs that take seconds to shrink from 65,600 rows.
@pytest.mark.parametrize("name", [n for n in sorted(speed_bugs.BUGS) if "16 bits" not in n][::2])
def test_speed_bug_is_caught(name):
    sweeps.assert_speed_bug_is_caught(name, seed=0)


def test_every_subject_has_a_planted_bug():
    assert {bug.subject for bug in planted.BUGS.values()} == set(SUBJECTS)
