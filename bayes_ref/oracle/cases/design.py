"""Cases from a design. Each is one choice on every factor, and every pair of choices meets.

The factors follow from the subject's record: its axes, its table, each argument and each option.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from ...errors import BayesRefError
from ...formulas import domains
from ...formulas.calling import UnmetConditionError
from ..plan import Plan, family_name
from ..subjects.record import LABEL, MANY, VARIANCE_FLOORS, Subject
from ..truth.answers import is_singular
from ..truth.sensitivity import offset_ratio
from . import entries, hard, large, tables
from .boundaries import with_close_calls
from .case import Case, Suite
from .covering import Choice, Factors, Row, covering, usual_row
from .draws import DrawnTable, Draws
from .making import UnfairError, cancels, case_of
from .tables import Way

SHAPES = "shapes"
NOT_DECLARED = "the option is not a parameter of the candidate"
# The families that only the design has, with what their cases are like.
ORDINARY = {
    SHAPES: "One, two or a few entries on each axis, or as many as on another, and nothing else.",
    "unbalanced": "Classes of very different sizes.",
    "correlated": "Features that move together.",
    "rare-values": "Values that one class never has, so that smoothing decides.",
    "row-order": "Rows sorted by class, or by their values. Their order must not matter.",
    entries.OTHER: "Zeros, negative or larger numbers, labels with gaps, and each kind of matrix, "
    "loss, curve and region.",
    **{family_name(name): f"Other values of the option {name}." for name in tables.OPTIONS},
}
HARD = {
    entries.ENDS: "A value is at an end of its domain, as a probability of 0 or 1 is.",
    entries.TINY: "A value is tiny, but not zero.",
    entries.UNIONS: "A region is a list of intervals, and not one interval.",
}
_HARD_FAMILIES = {*HARD, *hard.FAMILIES}

_AXES = ("columns", "classes", "rows", "queries")
_FEW = (3, 4, 5)
_MANY = 263  # rows or queries: the first prime above 256. The families in ``large`` go further.
_TRIES = 6  # draws for one row of choices, since a formula's conditions refuse some
_NEAR_ZERO = 16  # a column that lies more spreads than this from zero is no ordinary one
_MOST_NUMBERS = 40_000  # in a designed case, which keeps two large axes affordable
_CLASHES = (
    {"weights tiny", "ddof 1"},  # no divisor is left
    {"classes as columns", "columns 1"},
    {"classes as columns", "columns many"},
    {"data ill conditioned", "columns 1"},
    {"rows least", "missing in the rows"},
)
_KINDS = {
    "mixed": ["categorical", "gaussian", "bernoulli"],
    "discrete": ["bernoulli", "categorical"],
}


def designed(plan: Plan, *, is_large: bool) -> Suite:
    """Return the small or the large cases, the ordinary ones first."""
    factors, cases, numbers = factors_of(plan), [], Counter[str]()
    for is_hard in (False, True) if plan.hard else (False,):
        d = Draws(plan, f"design {is_hard} {is_large}", is_hard)
        found = list(covering(d, factors, partial(case_for, plan), clash=_clash, large=is_large))
        if not (is_hard or is_large):
            found += filter(None, (case_for(plan, row) for row in _with_every_option(d, factors)))
        for case in found:
            numbers[case.family] += 1
            name = f"{'large-' * is_large}{numbers[case.family]}"
            cases.append(replace(case, name=name))
    return Suite(cases, {} if is_large else dict(_not_run(plan)))


def _with_every_option(d: Draws, factors: Factors) -> Iterator[Row]:
    """Yield rows in which all options are set at once, and which have each small size in turn.

    A short cut for one size may be taken only under several options, which pairs would not reach.
    """
    plain = {
        factor: [choice for choice in choices if not (choice.hard or choice.large)]
        for factor, choices in factors.items()
    }
    options = [name for name in plain if name in tables.OPTIONS and plain[name][1:]]
    axes = [name for name in plain if name in _AXES]
    if len(options) < 2 or not axes:
        return
    for turn in range(max(len(plain[axis]) for axis in axes)):
        row = usual_row(factors)
        row.update({axis: plain[axis][turn % len(plain[axis])] for axis in axes})
        for name in d.shuffled(options):
            choice = d.choice(plain[name][1:])
            if not any(_clash(choice, other) for other in row.values()):
                row[name] = choice
        yield row


def explain_lack(plan: Plan) -> None:
    """Raise the reason why even the usual choices make no case."""
    row = usual_row(factors_of(plan))
    d = draws_for(plan, row)
    try:
        case_of(d, (SHAPES,), "", table_for(d, row))
    except BayesRefError as error:
        raise BayesRefError(f"no ordinary case suits these options: {error}") from None


def factors_of(plan: Plan) -> Factors:
    """Return the choices of each factor, without those whose families are waived."""
    d = Draws(plan, "factors", hard=False)
    families = {
        **_axes(d),
        **{
            factor: {"usual": "", **{name: way.family for name, way in ways.items()}}
            for factor, ways in _table_ways(d).items()
        },
        **{
            factor: {"usual": "", **{name: own.family for name, own in values.items()}}
            for factor, values in _argument_values(d).items()
        },
    }
    return {
        factor: [
            Choice(factor, name, family, family in _HARD_FAMILIES, name == "many")
            for name, family in choices.items()
            if family not in plan.allow
        ]
        for factor, choices in families.items()
    }


def case_for(plan: Plan, row: Row) -> Case | None:
    """Return a case with these choices, or None if they cannot occur together."""
    chosen = sorted(row.values(), key=lambda choice: (not choice.hard, not choice.large))
    families = tuple(dict.fromkeys(choice.family for choice in chosen if choice.family))
    d = draws_for(plan, row)
    for attempt in range(_TRIES):
        try:
            table = replace(table_for(d, row), exhaustive=attempt % 2 == 1)
            case = case_of(d, families or (SHAPES,), "", table, must_be_fair=True)
            return _checked(plan, case)
        except (UnmetConditionError, UnfairError):
            continue
        except BayesRefError:  # the formula is undefined here, but perhaps not on another draw
            if d.subject.model or d.subject.accuracy:  # those are too slow to try again
                break
    return None


def draws_for(plan: Plan, row: Row, key: str = "") -> Draws:
    """Return a row's own random numbers, under the options that its table is drawn for."""
    ways = _chosen_ways(Draws(plan, "factors", hard=False), row)
    options = {name: value for way in ways for name, value in way.options.items()}
    names = ", ".join(f"{choice.factor} {choice.name}" for choice in row.values())
    return Draws(plan, f"{names} {key}", any(choice.hard for choice in row.values()), options)


def table_for(d: Draws, row: Row) -> DrawnTable:
    """Draw a table with these choices."""
    names = {factor: choice.name for factor, choice in row.items()}
    is_large = any(choice.large for choice in row.values())
    sizes = _sizes(d, names)
    options = dict(d.varied_options)
    if kinds := _KINDS.get(names.get("kinds", "")):
        options["kinds"] = [kinds[j % len(kinds)] for j in range(sizes["columns"])]
    members = _members(d, names.get("rows", "few"), sizes)
    if sum(members) * sizes["columns"] > _MOST_NUMBERS:
        raise BayesRefError("the case is too large")
    if names.get("columns") == "many":
        table = large.wide_table(d, sizes["columns"], members, options)
    else:
        correlation = 0.8 if names.get("data") == "correlated" else 0.4
        table = d.table(
            sizes["columns"], members, gap=0.4, correlation=correlation, options=options
        )
    table = replace(table, large=is_large, kept_rows=sizes["rows"])
    for way in _chosen_ways(d, row):
        table = way.step(d, table)
    values = _argument_values(d)
    changes = {
        name: values[f"values of {name}"][chosen].change
        for name in d.subject.arguments
        if (chosen := names.get(f"values of {name}", "usual")) != "usual"
    }
    return _with_queries(d, replace(table, changes=changes), names, sizes["queries"])


def _clash(a: Choice, b: Choice) -> bool:
    """Tell whether two choices are known not to occur together."""
    chosen = {f"{choice.factor} {choice.name}" for choice in (a, b)}
    are_unusual = "usual" not in (a.name, b.name)
    is_large = a.large or b.large
    return (
        ({a.factor, b.factor} == {"priors", "prior_smoothing"} and are_unusual)
        or chosen in _CLASHES
        # A model may answer a large case, which must then be well conditioned.
        or (is_large and "data ill conditioned" in chosen)
    )


def _axes(d: Draws) -> Mapping[str, Mapping[str, str]]:
    """Return the sizes of each axis, with their families."""
    subject = d.subject
    free = [axis for axis in _AXES if _has(subject, axis) and not d.plan.fixed_size(axis)]
    sizes = {
        "columns": ["few", "1", "2"],
        "classes": ["few", "2"] if subject.is_classifier else ["few", "1", "2"],
        "rows": ["few", "least"] if subject.learns_classes else ["few", "1", "2"],
        "queries": ["few", "1"],
    }
    for axis, other in ("classes", "columns"), ("rows", "columns"), ("queries", "classes"):
        if other in free and not (axis == "rows" and subject.learns_classes):
            sizes[axis].append(f"as {other}")
    if "classes" not in free:
        sizes["queries"].append("as columns")
    axes = {axis: {**dict.fromkeys(sizes[axis], ""), "many": f"many-{axis}"} for axis in free}
    if "rows" in axes and subject.has("classes"):
        axes["rows"].update(unbalanced="unbalanced", balanced="")
    return axes


def _has(subject: Subject, axis: str) -> bool:
    """Tell whether the subject has the axis. A table has as many decisions as classes."""
    return subject.has(axis) or (axis == "classes" and subject.has("decisions"))


def _table_ways(d: Draws) -> Mapping[str, Mapping[str, Way]]:
    """Return the factors of the table and of the options, in the order of their steps."""
    subject, data = d.subject, dict[str, Way]()
    has_spread = subject.takes(domains.COVARIANCE) or subject.takes(domains.VARIANCE)
    if "gaussian" in subject.kinds(d.plan.options, 1) and (subject.has("rows") or has_spread):
        data.update(tables.REAL_DATA)
        if not subject.has("queries"):  # each argument has those choices for itself
            del data["negative"], data["zeros"]
        if not (subject.limits.covariance or "metric" in subject.options):
            del data["ill conditioned"]
        if not subject.has("columns"):
            data = {"tiny": data["tiny"]}
    if "smoothing" in subject.defaults:
        data.update(tables.DISCRETE_DATA)
    if subject.has("queries"):
        data.update(tables.REPEATED_ROWS)
    ways: dict[str, Mapping[str, Way]] = {"data": data}
    if subject.has("rows"):
        ways["order"] = tables.ORDERS
    if subject.takes(LABEL) and not subject.learns_classes:  # a classifier always gets codes
        ways["labels"] = tables.LABELS
    varied = [name for name in d.plan.varied if name != "loss" or d.plan.output == "label"]
    varied += ["missing"] * d.plan.settings.missing  # which says that the candidate takes those
    ways.update({name: own for name, own in tables.OPTIONS.items() if name in varied})
    if d.plan.rule and "bandwidth" in varied:
        by_rule = Way("bandwidth", {"bandwidth": d.plan.rule})
        ways["bandwidth"] = {**ways["bandwidth"], "by its rule": by_rule}
    return ways


def _argument_values(d: Draws) -> Mapping[str, Mapping[str, entries.Values]]:
    """Return the factor of each argument. Queries and the rows that they ask about go together."""
    arguments = {} if d.subject.has("queries") else d.subject.arguments
    return {f"values of {name}": entries.values_for(own) for name, own in arguments.items()}


def _chosen_ways(d: Draws, row: Row) -> list[Way]:
    found = _table_ways(d).items()
    return [ways[row[factor].name] for factor, ways in found if row[factor].name != "usual"]


def _sizes(d: Draws, names: Mapping[str, str]) -> dict[str, int]:
    """Return the size of each axis. That of the rows is 0 unless the table is to be cut short."""
    inverts = d.limits.covariance
    many = {
        "columns": min(19 if inverts else 37, large.columns_in_range(d)),
        "classes": min(11 if inverts else 19, d.limits.classes),
        "queries": _MANY,
    }
    sizes: dict[str, int] = {}
    for axis in _AXES:
        name = names.get(axis, "few")
        if name.startswith("as "):
            sizes[axis] = sizes[name.removeprefix("as ")]
        elif name.isdigit():
            sizes[axis] = int(name)
        elif axis == "rows":
            sizes[axis] = 0
        else:
            sizes[axis] = d.plan.fixed_size(axis) or (
                many[axis] if name == "many" else d.choice(_FEW)
            )
    if not d.subject.has("columns"):
        sizes["columns"] = 1
    if not _has(d.subject, "classes"):
        sizes["classes"] = 1 if d.subject.has("queries") else 2  # two give two Gaussians
    if d.subject.is_classifier and sizes["classes"] < 2:
        raise BayesRefError("a classifier has at least two classes")
    return sizes


def _members(d: Draws, rows: str, sizes: Mapping[str, int]) -> list[int]:
    """Return the number of rows in each class."""
    M = sizes["classes"]
    least = 2 * sizes["columns"] + 2 if d.limits.covariance and d.subject.model else 2
    if rows == "least":
        return [least] * M
    if d.limits.rows < MANY:
        return [max(2, d.limits.rows // M) if rows == "many" else 2] * M
    if rows == "many":
        least = max(least, (_MANY if d.subject.model else 131) // M)
    elif not d.subject.has("rows") or not d.subject.model:
        least = max(least, min(2 * sizes["columns"], 8))
    members = [max(least, 8 // M, -(-sizes["rows"] // M)) + d.choice(range(1, 5)) for _ in range(M)]
    if rows == "balanced":
        return [max(members)] * M
    if rows == "unbalanced":
        members[d.choice(range(M))] *= 4
    return members


def _with_queries(d: Draws, table: DrawnTable, names: Mapping[str, str], count: int) -> DrawnTable:
    """Ask so many queries. Labels need close calls, and more than a few, to show a small error."""
    if not d.subject.has("queries"):
        return table
    needs_more = d.plan.output == "label" or d.counts_rows
    distinct = min(count, max(_FEW))
    if needs_more and names.get("queries") in ("few", "many"):
        distinct = 8
    if d.plan.output == "label" or names.get("columns") == "many":
        table = with_close_calls(d, table, distinct)
    is_exact_count = names.get("queries", "few") != "few" and count > distinct
    return replace(table, asked=distinct, batch=count if is_exact_count else None)


def _checked(plan: Plan, case: Case) -> Case:
    """Refuse a case that is hard in a way that its families do not say."""
    added = [name for name in ("regularization", *VARIANCE_FLOORS) if plan.fixed.get(name)]
    if added and is_singular(case.problem.with_options(**dict.fromkeys(added, 0))):
        raise UnfairError("only an added variance, which may be tiny, keeps the case from singular")
    if not case.hard and offset_ratio(case.problem) > _NEAR_ZERO:
        raise UnfairError("the case lies far from zero")
    if not case.hard and cancels(case):
        raise UnfairError("the formula itself loses too many digits")
    return case


def _not_run(plan: Plan) -> Iterator[tuple[str, str]]:
    for name in plan.subject.options:
        family = family_name(name)
        if name == "loss" and plan.output != "label":
            yield family, 'a loss changes only labels; say output="label"'
        elif name in plan.fixed:
            yield family, "the option is fixed"
        elif name not in plan.varied:
            yield family, NOT_DECLARED
