"""The sweeps, at any one seed."""

import functools
import inspect

import numpy as np

from bayes_ref import oracle
from tests.oracle.library import SUBJECTS, float_path
from tests.oracle.quick import only
from tests.peers.oracle import careful, planted, speed_bugs, textbook
from tests.peers.oracle.fast import Fast
from tests.peers.oracle.speed_bugs import OUTPUTS, TILES, returning

DTYPES = ("float64", "float32")

# A subject, and the options that are fixed. Every other option that can vary does.
SETTINGS = {
    **{name: (name, {}) for name in SUBJECTS},
    "parzen, scott": ("parzen", {"bandwidth": "scott"}),
    "parzen, box": ("parzen", {"kernel": "box"}),
    "kde, scott": ("kde", {"bandwidth": "scott"}),
    "kde, box": ("kde", {"kernel": "box"}),
    "histogram, scott": ("histogram", {"width": None}),
}
TILED = [name for name in SUBJECTS if hasattr(Fast, name.replace("-", "_"))]


def candidate(module, subject, dtype, output):
    function = getattr(module, subject.replace("-", "_"), None)
    return function and returning(output, functools.partial(function, np.dtype(dtype).type))


def assert_agrees(cases, mine):
    report = oracle.check(cases, mine)
    assert report.verdict == "agrees", str(report)
    return report


def assert_no_false_alarm(setting, dtype, seed, **terms):
    subject, options = SETTINGS[setting]
    turn = seed + list(SETTINGS).index(setting) + DTYPES.index(dtype)
    output = list(OUTPUTS)[turn % 4] if SUBJECTS[subject].is_classifier else None
    mine = candidate(careful, subject, dtype, output)
    tiled = getattr(
        Fast(np.dtype(dtype).type, TILES[turn % len(TILES)]), subject.replace("-", "_"), None
    )
    declared = {name for f in (mine, tiled) if f for name in inspect.signature(f).parameters}
    vary = declared.intersection(SUBJECTS[subject].options) - set(options)
    cases = oracle.cases(
        subject, output=output, dtype=dtype, seed=seed, vary=vary, **terms, **options
    )
    assert_agrees(cases, mine)
    slow = seed or dtype != "float64"  # the library's own floats meet the large cases once
    assert_agrees([c for c in cases if not (slow and c.problem.large)], float_path(subject, output))
    if tiled and not options:
        assert_agrees(cases, returning(output, tiled))
    if not options and (plain := candidate(textbook, subject, dtype, output)):
        assert_agrees([case for case in cases if not case.hard], plain)


def assert_caught(name, seed):
    """The bugs in the mathematics need no large case, unless a product is to leave the range."""
    bug = planted.BUGS[name]
    large = bug.sign == "many-features"
    report = oracle.check(bug.subject, bug.function, seed=seed, large=large, **bug.settings)
    assert report.verdict == bug.verdict, str(report)
    if bug.verdict == "wrong":
        assert bug.sign in report.findings[0].explanation, str(report)
    else:
        assert bug.sign in [finding.family for finding in report.findings], str(report)


def assert_speed_bug_is_caught(name, seed):
    """Only the family that should find it is run."""
    bug = speed_bugs.BUGS[name]
    tiles = [tile for tile in TILES if tile <= bug.largest_tile]
    if bug.family == "round-sizes":  # only a tile that divides the size is ever full
        tiles = [tile for tile in (2048, 16, 128, 4, 1024, 32) if tile <= bug.largest_tile]
    tile = tiles[(list(speed_bugs.BUGS).index(name) + 3 * seed) % len(tiles)]
    report = oracle.check(
        bug.subject, bug.make(tile), seed=seed, allow=only(bug.family), **bug.settings
    )
    assert report.findings, f"tile {tile}: {report}"
    if bug.axis:
        remark = f"passes with {tile} {bug.axis}, fails with {tile + 1}"
        assert remark in report.findings[0].message, f"tile {tile}: {report}"
    assert len(str(report)) < 10_000
