"""Write docs/oracle-reference.md. From the project's root: python -m tests.oracle.page"""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from bayes_ref import BayesRefError
from bayes_ref.oracle.families import FAMILIES, HARD_FAMILIES
from bayes_ref.oracle.families.draws import Draws
from bayes_ref.oracle.families.hard import POLICIES
from bayes_ref.oracle.families.large import LARGE
from bayes_ref.oracle.plan import checked_plan
from bayes_ref.oracle.subject import VARIABLE
from bayes_ref.oracle.subjects import FITTED, subject_named
from tests.oracle.library import FORMULA_SUBJECTS

PATH = Path(__file__).resolve().parents[2] / "docs" / "oracle-reference.md"
COMMAND = "python -m tests.oracle.page"

HEAD = f"""\
# The oracle's subjects and families

Look up here what a candidate for [the oracle](oracle.md) is called with, and which cases it meets.

The widest case and the most classes are what the truth can afford, so a tile that is larger is not
tested there. Bins and boxes get no wide case. In a type narrower than float64 a plain product
underflows early, so cases of more than 37 columns count as hard. A formula has no weights to stand
for repeated rows, so its longest case has 4,096 rows. Where one number is expected, it may come
bare or in a list.

Scott's bandwidth is σ̂ⱼ·N^(−1/(D + 4)) in column j, from each class's own rows. With `width=None`,
the bin width is 3.5·σ̂ⱼ·N^(−1/(D + 2)), from all rows. Both have the divisor N in σ̂. With
`priors=None`, the priors are the class frequencies, except in `min-distance`, where they are equal.
`mixtures` is no subject, since its starts are random. Check `em-step` or a fitted model instead.

<!-- Generated from bayes_ref/oracle by: {COMMAND} -->
"""
# A family's examples are those of the first of these that it applies to.
SHOWN = "gaussian-nb multinomial-nb categorical-nb naive-bayes lda knn kde histogram cube-window"


def table(header, rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def limits(subject):
    own = subject.limits
    is_free = not any(argument.size for argument in subject.arguments.values())
    sizes = {"columns": own.columns * ("width" not in subject.defaults), "classes": own.classes}
    return ", ".join(
        f"{n} {axis}" for axis, n in sizes.items() if n and is_free and subject.has(axis)
    )


def fitted(subject):
    returns = "posteriors or labels"
    if not subject.is_classifier:
        returns = subject.truth.__doc__.removeprefix("Return").strip(" ,.")
    defaults = [f"{name}={value!r}" for name, value in subject.defaults.items()]
    options = code([*defaults, *subject.on_request])
    return code([subject.name]), code(subject.arguments), returns, options, limits(subject)


def examples(family, dtype):
    for subject in map(subject_named, SHOWN.split()):
        vary = [name for name in VARIABLE if name in subject.options]
        if family in VARIABLE and family not in vary:
            continue
        output = "label" if family in ("close-call", "loss") and subject.is_classifier else None
        plan = checked_plan(subject, {}, vary=vary, dtype=dtype, output=output)
        with suppress(BayesRefError):
            drawn = FAMILIES[family](Draws(plan, family, family in HARD_FAMILIES))
            if names := [name for name, _ in islice(drawn, 8)]:
                return names
    return []


def family(name):
    draw, hard, names = FAMILIES[name], name in HARD_FAMILIES, examples(name, "float64")
    kind = "policy" if name in POLICIES else "hard" if hard else "ordinary"
    has_scale = hard and "e" in names[0] and names[0][0].isdigit() and "many" not in name
    single = [n for n in examples(name, "float32") if n not in names] if has_scale else []
    cases = code(names) + f"; in float32 {code(single)}" * bool(single)
    return code([name]), kind + ", large" * (draw in LARGE), draw.__doc__, cases


def fresh():
    formulas = map(subject_named, FORMULA_SUBJECTS)
    parts = [
        "## Fitted subjects",
        table(
            ["Subject", "Called with", "Returns", "Options", "Largest case"],
            map(fitted, FITTED.values()),
        ),
        "## Formulas",
        table(
            ["Subject", "Called with", "Largest case"],
            ([code([own.name]), code(own.arguments), limits(own)] for own in formulas),
        ),
        "## Families",
        table(["Family", "Kind", "What its cases are like", "Some of them"], map(family, FAMILIES)),
        "<!-- End of the generated part -->\n",
    ]
    return "\n".join([HEAD, "\n\n".join(parts)])


if __name__ == "__main__":
    PATH.write_bytes(fresh().encode())
