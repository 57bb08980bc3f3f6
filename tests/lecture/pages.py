"""Write the generated parts of docs/formulas.md and docs/errata.md.

Run from the project's root: python -m tests.lecture.pages
"""

import re
from itertools import groupby
from pathlib import Path

from bayes_ref.lecture.catalogue import classifiers, errata, formulas
from bayes_ref.lecture.lookup import THEOREMS
from bayes_ref.lecture.source import definition, worked_example

ROOT = Path(__file__).resolve().parents[2]
COMMAND = "python -m tests.lecture.pages"


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def fresh(path):
    """Return a page as it should be: its own text, around the generated part."""
    head, rest = re.split(rf"(?<={re.escape(COMMAND)} -->)\n", read(path))
    tail = rest[rest.index("<!-- End of the generated part -->") :]
    return "\n\n".join([head, *PAGES[path](), tail])


def formula_index():
    chapters = by_chapter(formulas())
    yield "## Contents"
    yield table(
        ["Topic", "Ids"], [[chapter, links(f.id for f in own)] for chapter, own in chapters]
    )
    for chapter, own in chapters:
        yield f"## {chapter}"
        for formula in own:
            yield from formula_entry(formula)
    yield "## Whole classifiers"
    yield (
        "`bayes_ref.formulas.fitted` puts these formulas together. Each of its functions fits rows "
        "and answers queries, in 64 digits. `bayes-ref formula qda` prints one."
    )
    yield table(
        ["Function", "Is"],
        [[code_links(own.definitions()), own.title] for own in classifiers().values()],
    )


def formula_entry(formula):
    yield f"### {formula.id}"
    yield f"**{prose(formula.title)}**"
    yield "```text\n" + "\n".join(formula.statement()) + "\n```"
    yield from map(prose, formula.notes())
    if formula.derivation:
        yield "Derivation:"
        yield "\n".join(f"{n}. {prose(step)}" for n, step in enumerate(formula.derivation, 1))
    facts = {
        "Slides": "; ".join(re.sub(", [^:]+:", ",", prose(at), count=1) for at in formula.places()),
        "Errata": links(formula.errata, "errata.md"),
        "Source": code_links(formula.definitions()),
        "Demonstration": formula.test and link_to_test(formula.test),
        "Example": ", ".join(map(link_to_example, formula.examples)),
        "Figure": ", ".join(f"[{name}](figures/{name}.svg)" for name in formula.figures),
    }
    yield "\n".join(f"- {name}: {fact}" for name, fact in facts.items() if fact)
    for function in formula.definitions():
        yield f"```python\n{function.code}\n```"
        yield f"```text\n{worked_example(function)}\n```"
    if formula.runs:
        runs = (f"`{p}` runs {code_links(map(definition, ns))}" for p, ns in formula.runs.items())
        yield f"*In the models,* {'; '.join(runs)}. {prose(formula.route)}".strip()


def errata_page():
    chapters = by_chapter(errata())
    yield table(["Kind", "Entries"], [[kind, links(e.id for e in own)] for kind, own in chapters])
    for chapter, own in chapters:
        yield f"## {chapter}"
        for erratum in own:
            yield from erratum_entry(erratum)


def erratum_entry(erratum):
    yield f"### {erratum.id}"
    yield f"**{erratum.title}** ({erratum.author})"
    yield f"Case: {prose(erratum.case)}"
    yield table(
        ["", "Statement", "In this case"],
        [
            ["As printed", prose(erratum.printed), erratum.printed_gives],
            ["Corrected", prose(erratum.right), erratum.right_gives],
        ],
    )
    if erratum.note:
        yield prose(erratum.note)
    ids = [formula.id for formula in formulas().values() if erratum.id in formula.errata]
    facts = {
        "Formula": links(ids, "formulas.md"),
        "Test": link_to_test(erratum.id.lower(), "tests/lecture/test_errata.py"),
    }
    yield "\n".join(f"- {name}: {fact}" for name, fact in facts.items() if fact)


def by_chapter(entries):
    return [(name, list(own)) for name, own in groupby(entries.values(), lambda e: e.chapter)]


def prose(text):
    """Escape what Markdown would act on, and link the ids in a text."""
    text = re.sub(r"[|*<\[\]]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
    text = re.sub(r"`([a-z0-9-]+)`", lambda found: links([found[1]]), text)
    return re.sub(r"\bE\d+\b", lambda found: links([found[0]], "errata.md"), text)


def table(header, rows):
    lines = ["| " + " | ".join(row) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def links(ids, page=""):
    return ", ".join(f"[{name}]({page}#{name.lower()})" for name in ids)


def code_links(some):
    return ", ".join(f"[`{c.name}`](../bayes_ref/{c.path})" for c in some)


def link_to_test(name, path=THEOREMS):
    assert read(path).count(f"\ndef {name}(") == 1, f"{path} must define {name} once"
    return f"[`{name}`](../{path})"


def link_to_example(name):
    return f"[`{name}`](../bayes_ref/lecture/examples/{name.replace('-', '_')}.py)"


PAGES = {"docs/formulas.md": formula_index, "docs/errata.md": errata_page}

if __name__ == "__main__":
    for page in PAGES:
        (ROOT / page).write_bytes(fresh(page).encode())
