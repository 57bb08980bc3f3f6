"""The oracle's sweeps at several seeds. Seed 0 alone runs with the peers."""

import pytest

from tests.peers.oracle import planted, speed_bugs, sweeps


@pytest.mark.parametrize("dtype", sweeps.DTYPES)
@pytest.mark.parametrize("setting", sweeps.SETTINGS)
@pytest.mark.parametrize("seed", range(5))
def test_no_false_alarm(setting, dtype, seed):
    sweeps.assert_no_false_alarm(setting, dtype, seed, large=seed == 0)


@pytest.mark.parametrize("name", sorted(planted.BUGS))
@pytest.mark.parametrize("seed", range(3))
def test_planted_bug_is_caught(name, seed):
    sweeps.assert_caught(name, seed)


@pytest.mark.parametrize("name", sorted(speed_bugs.BUGS))
@pytest.mark.parametrize("seed", range(3))
def test_speed_bug_is_caught(name, seed):
    sweeps.assert_speed_bug_is_caught(name, seed)
