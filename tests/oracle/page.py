"""Write docs/oracle-reference.md. From the project's root: python -m tests.oracle.page"""

from pathlib import Path

from bayes_ref.formulas.sections import FORMULAS
from bayes_ref.oracle.cases import FAMILIES, HARD_FAMILIES, design, large
from bayes_ref.oracle.cases.hard import POLICIES
from bayes_ref.oracle.plan import family_name
from bayes_ref.oracle.subjects import FITTED, subject_named

PATH = Path(__file__).resolve().parents[2] / "docs" / "oracle-reference.md"
COMMAND = "python -m tests.oracle.page"
MARK = f"<!-- Generated from bayes_ref/oracle by: {COMMAND} -->\n"

OPTIONS = {family_name(name) for subject in FITTED.values() for name in subject.options}


def table(header, rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def largest(subject):
    """Return the sizes that the page states. A sweep holds the cases to them."""
    own = subject.limits_with({})
    is_free = not any(argument.size for argument in subject.arguments.values())
    sizes = {"columns": own.columns, "classes": own.classes}
    indexed = {axis for argument in subject.arguments.values() for axis in argument.axes}
    has = {*indexed, *(["classes"] if subject.learns_classes else [])}
    return {axis: n for axis, n in sizes.items() if is_free and axis in has}


def limits(subject):
    return ", ".join(f"{n} {axis}" for axis, n in largest(subject).items())


def fitted(subject):
    defaults = [f"{name}={value!r}" for name, value in subject.defaults.items()]
    options = code([*defaults, *subject.on_request])
    return code([subject.name]), code(subject.arguments), options, limits(subject)


def formulas_by_size():
    """Each formula is called as the index has it, so only the sizes need a table."""
    found = {}
    for subject in map(subject_named, FORMULAS.values()):
        if limits(subject):
            found.setdefault(limits(subject), []).append(subject.name)
    return [(sizes, code(names)) for sizes, names in sorted(found.items())]


def family(name):
    kind = "policy" if name in POLICIES else "hard" if name in HARD_FAMILIES else "ordinary"
    is_large = name in large.ORDINARY or name == "many-features"
    return code([name]), kind + ", large" * is_large, FAMILIES[name]


def fresh():
    head, _ = PATH.read_text(encoding="utf-8").split(MARK)
    options = [name for name in design.ORDINARY if name in OPTIONS]
    families = [family(name) for name in FAMILIES if name not in options]
    families.insert(
        len(design.ORDINARY) - len(options),
        (code(options), "ordinary", "Other values of that option."),
    )
    families += [
        (code(["labels", "reuse"]), "ordinary", "Only for [estimators](oracle.md#estimators)."),
        (code(["typical"]), "ordinary", "Only for [fitted models](oracle.md#fitted-models)."),
    ]
    parts = [
        "## Fitted subjects",
        table(["Subject", "Called with", "Options", "Largest case"], map(fitted, FITTED.values())),
        "## Formulas",
        table(["Largest case", "Subjects"], formulas_by_size()),
        "## Families",
        table(["Family", "Kind", "What its cases are like"], families),
        "<!-- End of the generated part -->\n",
    ]
    return head + MARK + "\n" + "\n\n".join(parts)


if __name__ == "__main__":
    PATH.write_bytes(fresh().encode())
