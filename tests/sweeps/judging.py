"""Verdicts on one case at a time, without shrinking or explaining a failure."""

from bayes_ref.oracle.judge import judge_against


def fails(case, outcome):
    return judge_against(case.problem, case.truth, outcome).failed
