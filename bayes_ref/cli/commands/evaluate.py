"""``bayes-ref evaluate``: score models on a labelled table, and rank them."""

from __future__ import annotations

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import BayesRefError
from ...fits.names import MODELS
from ...fits.scoring import Score, stratified_folds
from ...inputs import checks
from ..cost import LONG, Work, duration
from ..dataset import MOST_BYTES, Dataset, load_dataset, load_test
from ..fitting import Fitter, read_settings, say_notes, suits
from ..options import add_model_options, add_table_options
from ..priors_and_loss import read_priors_and_loss
from ..ranking import Ranking
from ..tables.columns import BINARY, CATEGORIES, NUMBERS
from ..terminal import MOST_CHOICES, Progress, counted, listed, say
from ..trial import Scored, score_model

_TOO_LONG = 60  # seconds, beyond which a model is not run unasked
_LONG_FILE = 10_000_000  # bytes that take some seconds to read


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "evaluate",
        help="score and rank models on a labelled table",
        description="Fit models to a labelled table, score them on a test table or by stratified "
        "cross-validation, and print errors, log loss and the best model's confusion matrix.",
        epilog="Example: bayes-ref evaluate iris --model lda --model knn --set k=3",
    )
    add_table_options(parser)
    on_request = [name for name, model in MODELS.items() if model.on_request]
    parser.add_argument(
        "--model",
        metavar="NAME",
        choices=MODELS,
        action="append",
        help=f"one of {', '.join(MODELS)}; repeatable (default: all that suit the columns and "
        f"would not take minutes, but not {' or '.join(on_request)})",
    )
    add_model_options(parser)
    group = parser.add_argument_group("scoring")
    method = group.add_mutually_exclusive_group()
    method.add_argument("--test", metavar="TABLE", help="score on this table")
    method.add_argument("--folds", metavar="K", type=int, help="or on K folds (default: 10)")
    group.add_argument("--seed", type=int, default=0, help="shuffles the folds (default: 0)")
    group.add_argument("--json", action="store_true", help="print the results as JSON")


def run(args: argparse.Namespace) -> None:
    folds = checks.whole(10 if args.folds is None else args.folds, "--folds", least=2)
    size = Path(args.table).stat().st_size if Path(args.table).is_file() else 0
    if _LONG_FILE < size <= MOST_BYTES:
        say(f"note: reading the {size / 1e6:.0f} MB of {args.table}")
    data = load_dataset(args)
    rows, columns, classes = len(data.lines), len(data.columns), len(data.classes)
    test: Dataset | dict[int, int]
    if args.test is None:
        folds = min(folds, rows)
        test = dict(zip(data.lines, stratified_folds(data.labels, folds, args.seed)))
        work = Work(folds, rows - rows // folds, columns, classes, tested=rows)
        method = f"Scored by stratified {folds}-fold cross-validation, with seed {args.seed}."
    else:
        test = load_test(args, args.test, data)
        data = _binary_in_both(data, test)
        work = Work(1, rows, columns, classes, tested=len(test.lines))
        method = f"Scored on the {counted(len(test.lines), 'row')} of the test table."
    names = list(dict.fromkeys(args.model or _suitable(data)))
    settings = read_settings(args, names)
    priors_and_loss = read_priors_and_loss(args, data.classes)
    slow = [] if args.model else _too_slow(settings, work)
    fitters = [Fitter(name, settings[name], priors_and_loss) for name in names if name not in slow]
    scores, skipped = _score_all(fitters, data, test, work, by_name=bool(args.model))
    ranking = Ranking(scores, with_loss=priors_and_loss.loss is not None)
    tied = "knn" in scores and "ties" not in settings["knn"] and _warn_of_ties(ranking.own["knn"])
    # Each of these can make a model err more often than a constant decision, whatever the label.
    excused = args.priors or priors_and_loss.loss or (tied and ranking.best == "knn")
    if args.label is None and data.label.j > data.columns[-1].j and not excused:
        _warn_of_label(ranking.shared[ranking.best], data.label.name)
    if args.json:
        result = {"rows": rows, "label": data.label.name, **ranking.as_json()}
        result.update(skipped=skipped, too_slow=slow)
        print(json.dumps(result, indent=2, allow_nan=False))
    else:
        print(ranking.as_text(method))


def _warn_of_ties(knn: Score) -> bool:
    """Warn if the order of the rows settled any decision, and tell whether it did."""
    if settled := sum(o.by_row_order for o in knn.outcomes):
        say(
            f"warning: knn: the order of the rows settled {settled:,} of "
            f"{counted(knn.tested, 'decision')}, where several rows were as near as the k-th; "
            '--ties all (ties="all" in Python) lets all of them vote'
        )
    return bool(settled)


def _warn_of_label(best: Score, name: str) -> None:
    ((commonest, count),) = Counter(o.truth for o in best.outcomes).most_common(1)
    if best.errors and best.errors >= best.tested - count:
        say(
            f"warning: no model beats always deciding {commonest!r}; if the classes are not in "
            f"the last column, {name!r}, name theirs with --label"
        )


def _binary_in_both(data: Dataset, test: Dataset) -> Dataset:
    columns = list(data.columns)
    for j, (column, other) in enumerate(zip(columns, test.columns)):
        if column.kind == BINARY and not set(other.values) <= {0, 1}:
            say(
                f"note: read {column.name!r} as numbers, "
                f"as {test.table.source} has more than 0 and 1"
            )
            columns[j] = replace(column, kind=NUMBERS)
    return replace(data, columns=columns)


def _suitable(data: Dataset) -> list[str]:
    names = [name for name, model in MODELS.items() if not model.on_request and suits(name, data)]
    kinds = {column.kind for column in data.columns if column.varies}
    if {NUMBERS, CATEGORIES} <= kinds:
        say(
            f"note: only {listed(names)} takes both numbers and categories; "
            "name another with --model to try it on the columns that it can take"
        )
    return names


def _too_slow(settings: Mapping[str, Mapping[str, object]], work: Work) -> list[str]:
    """Return the models to pass over: never the quickest, nor those that alone take an option."""
    limit = max(_TOO_LONG, min(map(work.seconds, settings)))
    quick = [name for name in settings if work.seconds(name) <= limit]
    taken = {option for name in quick for option in settings[name]}
    slow = [name for name in settings if name not in quick and taken.issuperset(settings[name])]
    if slow:
        times = listed(
            (f"{name} (about {duration(work.seconds(name))})" for name in slow), MOST_CHOICES
        )
        say(f"note: passed over {times}; name one to run it, as in --model {slow[0]}")
    return slow


def _score_all(
    fitters: Sequence[Fitter],
    data: Dataset,
    test: Dataset | Mapping[int, int],
    work: Work,
    *,
    by_name: bool,
) -> tuple[dict[str, Scored], dict[str, str]]:
    """A model that fails stops the command if the user named it or set one of its options."""
    seconds = sum(work.seconds(fitter.name) for fitter in fitters)
    if seconds > LONG:
        say(f"note: scoring {counted(len(fitters), 'model')} may take about {duration(seconds)}")
        if any(f.name == "mixtures" and "restarts" not in f.settings for f in fitters):
            say("note: for mixtures, --set restarts=1 does a third of the work")
    scores, skipped, unsaid, start = {}, {}, [], time.monotonic()
    with Progress() as progress:
        for number, fitter in enumerate(fitters, 1):
            chosen = by_name or bool(fitter.settings)
            try:
                scores[fitter.name] = score_model(fitter, data, test, progress)
                found = scores[fitter.name].score
                result = f"{counted(found.errors, 'error')} in {counted(found.tested, 'row')}"
                if fitter.priors_and_loss.loss:
                    result = f"mean loss {found.mean_loss:.4g}"
            except BayesRefError as error:
                if chosen:
                    raise
                skipped[fitter.name], result = str(error), "skipped"
            elapsed = time.monotonic() - start
            unsaid.append(f"[{number}/{len(fitters)}] {fitter.name}: {result}, at {elapsed:.0f} s")
            if max(seconds, elapsed) > LONG and not sys.stderr.isatty():
                say("\n".join(unsaid))
                unsaid.clear()
    if not scores:
        raise BayesRefError(next(iter(skipped.values())))
    say_notes([fitter for fitter in fitters if fitter.name in scores])
    for reason in skipped.values():
        say(f"warning: skipped {reason}")
    return scores, skipped
