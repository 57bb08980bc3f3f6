"""The oracle's two sweeps at every seed. Seed 0 alone runs with the peers."""

import pytest

from tests.peers.oracle import sweeps
from tests.peers.oracle.planted import BUGS


@pytest.mark.parametrize("dtype", sweeps.DTYPES)
@pytest.mark.parametrize("setting", sweeps.SETTINGS)
@pytest.mark.parametrize("seed", range(20))
def test_no_false_alarm(setting, dtype, seed):
    sweeps.assert_no_false_alarm(setting, dtype, seed)


@pytest.mark.parametrize("name", sorted(BUGS))
@pytest.mark.parametrize("seed", range(5))
def test_planted_bug_is_caught(name, seed):
    sweeps.assert_caught(name, seed)
