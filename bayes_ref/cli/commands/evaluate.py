"""``bayes-ref evaluate``: score models on a labelled table, and rank them."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Mapping, Sequence

from ...errors import BayesRefError
from ...fits.names import MODELS
from ...fits.scoring import Score, stratified_folds
from ...inputs import checks
from ...inputs.notation import CATEGORIES, NUMBERS
from ..cost import LONG, Work, duration
from ..dataset import Dataset, load_dataset, load_test
from ..fitting import Fitter, NoEstimateError, read_settings, say_notes, suits
from ..options import add_model_options, add_table_options
from ..priors_and_loss import read_priors_and_loss
from ..ranking import Ranking
from ..terminal import MOST_CHOICES, Progress, counted, listed, say
from ..trial import Scored, score_model

_TOO_LONG = 60  # seconds, beyond which a model is not run unasked


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "evaluate",
        help="score and rank models on a labelled table",
        description="Fit models to a labelled table, score them on a test table or by stratified "
        "cross-validation, and print errors, log loss and the best model's confusion matrix.",
        epilog="Example: bayes-ref evaluate iris --model lda --model knn --set k=3",
    )
    add_table_options(parser, later=True)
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
        work = Work(1, rows, columns, classes, tested=len(test.lines))
        method = f"Scored on the {counted(len(test.lines), 'row')} of the test table."
    names = list(dict.fromkeys(args.model or _suitable(data)))
    settings = read_settings(args, names)
    priors_and_loss = read_priors_and_loss(args, data.classes, data.notation)
    slow = [] if args.model else _too_slow(settings, work)
    fitters = [Fitter(name, settings[name], priors_and_loss) for name in names if name not in slow]
    scores, skipped = _score_all(fitters, data, test, work, by_name=bool(args.model))
    ranking = Ranking(scores, with_loss=priors_and_loss.loss is not None)
    # Either can make a model err more often than a constant decision, whatever the label.
    excused = args.priors or priors_and_loss.loss
    if args.label is None and data.label.j > data.columns[-1].j and not excused:
        _warn_of_label(ranking.shared[ranking.best], data.label.name)
    if args.json:
        result = {"rows": rows, "label": data.label.name, **ranking.as_json()}
        result.update(skipped=skipped, too_slow=slow)
        print(json.dumps(result, indent=2, allow_nan=False))
    else:
        print(ranking.as_text(method))


def _warn_of_label(best: Score, name: str) -> None:
    ((commonest, count),) = Counter(o.truth for o in best.outcomes).most_common(1)
    if best.errors and best.errors >= best.tested - count:
        say(
            f"warning: no model beats always deciding {commonest!r}; if the classes are not in "
            f"the last column, {name!r}, name theirs with --label"
        )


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
    """Return the scores, and why the other models were skipped.

    A model with no estimate is always skipped. Any other failure may be the user's mistake, so it
    stops the command if they named the model or set one of its options.
    """
    seconds = sum(work.seconds(fitter.name) for fitter in fitters)
    if seconds > LONG:
        say(f"note: scoring {counted(len(fitters), 'model')} may take about {duration(seconds)}")
        if any(f.name == "mixtures" and "restarts" not in f.settings for f in fitters):
            say("note: for mixtures, --set restarts=1 does a third of the work")
    scores, skipped = {}, {}
    with Progress() as progress:
        for fitter in fitters:
            try:
                scores[fitter.name] = score_model(fitter, data, test, progress)
            except BayesRefError as error:
                if (by_name or fitter.settings) and not isinstance(error, NoEstimateError):
                    raise
                skipped[fitter.name] = str(error)
    if not scores:
        raise BayesRefError(next(iter(skipped.values())))
    say_notes([fitter for fitter in fitters if fitter.name in scores])
    for reason in skipped.values():
        say(f"warning: skipped {reason}")
    return scores, skipped
