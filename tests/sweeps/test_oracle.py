"""The oracle's sweeps at every seed. Seed 0 alone runs with the peers."""

import pytest

from tests.oracle.quick import LARGE
from tests.peers.oracle import planted, speed_bugs, sweeps


@pytest.mark.parametrize("dtype", sweeps.DTYPES)
@pytest.mark.parametrize("setting", sweeps.TILED)
@pytest.mark.parametrize("seed", range(20))
def test_no_false_alarm_from_tiled_code(setting, dtype, seed):
    sweeps.assert_no_false_alarm(setting, dtype, seed)


@pytest.mark.parametrize("dtype", sweeps.DTYPES)
@pytest.mark.parametrize("setting", [name for name in sweeps.SETTINGS if name not in sweeps.TILED])
@pytest.mark.parametrize("seed", range(20))
def test_no_false_alarm_in_the_other_subjects(setting, dtype, seed):
    sweeps.assert_no_false_alarm(setting, dtype, seed, allow=LARGE if seed % 10 else ())


@pytest.mark.parametrize("name", sorted(planted.BUGS))
@pytest.mark.parametrize("seed", range(5))
def test_planted_bug_is_caught(name, seed):
    sweeps.assert_caught(name, seed)


@pytest.mark.parametrize("name", sorted(speed_bugs.BUGS))
@pytest.mark.parametrize("seed", range(5))
def test_speed_bug_is_caught(name, seed):
    sweeps.assert_speed_bug_is_caught(name, seed)
