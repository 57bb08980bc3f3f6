"""The two sweeps, at any one seed."""

import functools
import inspect

import numpy as np

from bayes_ref import oracle
from bayes_ref.oracle.subjects import SUBJECTS
from tests.oracle.library import float_path
from tests.peers.oracle import careful, textbook
from tests.peers.oracle.planted import BUGS

DTYPES = ("float64", "float32")
OUTPUTS = {"proba": np.exp, "log_proba": lambda logs: logs, "label": lambda g: g.argmax(axis=1)}

# A subject, and the options that are fixed. Every other option that can vary does.
SETTINGS = {
    **{name: (name, {}) for name in SUBJECTS},
    "parzen, scott": ("parzen", {"bandwidth": "scott"}),
    "parzen, box": ("parzen", {"kernel": "box"}),
    "kde, scott": ("kde", {"bandwidth": "scott"}),
    "kde, box": ("kde", {"kernel": "box"}),
    "histogram, scott": ("histogram", {"width": None}),
}


def candidate(module, subject, dtype, output):
    function = getattr(module, subject.replace("-", "_"), None)
    if function is None:
        return None
    typed = functools.partial(function, np.dtype(dtype).type)

    @functools.wraps(typed)
    def mine(*arguments, **options):
        result = typed(*arguments, **options)
        return OUTPUTS[output](result) if output else result

    return mine


def assert_no_false_alarm(setting, dtype, seed):
    subject, options = SETTINGS[setting]
    turn = seed + list(SETTINGS).index(setting) + DTYPES.index(dtype)
    output = list(OUTPUTS)[turn % 3] if SUBJECTS[subject].is_classifier else None
    mine = candidate(careful, subject, dtype, output)
    vary = [
        name for name in SUBJECTS[subject].defaults if name in inspect.signature(mine).parameters
    ]
    vary = [name for name in vary if name not in ("kernel", *options)]
    cases = oracle.cases(subject, output=output, dtype=dtype, seed=seed, vary=vary, **options)
    for sound in mine, float_path(subject, output):
        report = oracle.check(cases, sound)
        assert report.verdict == "agrees", str(report)
        assert not report.not_run
    if not options and (plain := candidate(textbook, subject, dtype, output)):
        report = oracle.check([case for case in cases if not case.hard], plain)
        assert report.verdict == "agrees", str(report)


def assert_caught(name, seed):
    bug = BUGS[name]
    report = oracle.check(bug.subject, bug.function, seed=seed, **bug.settings)
    assert report.verdict == bug.verdict, str(report)
    if bug.verdict == "wrong":
        assert bug.sign in report.findings[0].explanation, str(report)
    else:
        assert bug.sign in [finding.family for finding in report.findings], str(report)
