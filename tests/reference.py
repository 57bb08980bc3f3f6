"""Write the generated parts of docs/api.md and docs/command-line-reference.md.

Run from the project's root: python -m tests.reference
"""

import argparse
import importlib
import inspect
import pkgutil
import re
from collections import defaultdict
from pathlib import Path

import bayes_ref as br
from bayes_ref import export, lecture, oracle, plots
from bayes_ref.cli import commands
from bayes_ref.cli.main import main
from bayes_ref.densities.base import Density
from bayes_ref.lecture.iris import load_iris
from bayes_ref.numerics.precision import as_decimal
from tests.lecture.pages import table

ROOT = Path(__file__).resolve().parents[1]
COMMAND = "python -m tests.reference"

# The members that are public, in whichever class has them. To add one is to promise it for good.
_MEMBERS = """
T W a actual add b bandwidth beta bias bic call cdf class_risks classes code collapsed_starts
components conditional confusion conventions converged counts covariance cramer_rao decide
decides_classes decision decisions densities density deviation dimension discriminants entropy
equation error error_rate errors evidence expectation expected explain explanation failed
false_alarm family faults feature_kinds feature_names findings first fit from_factor hard high hint
hit ignored impossible inputs joint known least_size likelihood log_components log_det log_evidence
log_joint log_likelihood log_likelihoods log_loss log_pdf log_posterior log_ratio log_shares loss
low mahalanobis marginal mean mean_loss message method mixture mode model mse multipliers name
nearest neighbors not_run one_hot options outcomes p pairs parts passed pdf policies policy
posterior predict predict_log_proba predict_proba predictive principal_axes prior priors
probabilities randomized_hit randomized_risk ratio rejected result risk sample save second skipped
skips_missing squared_distance stale steps subject svg tested text threshold ties tolerance
too_sensitive transformed trials uncertainty update value variance verdict votes w w0 weights
whitening width with_loss with_priors wrong x0
"""
MEMBERS = set(_MEMBERS.split())
EVERY_DENSITY = ["dimension", "log_pdf", "marginal", "pdf", "sample"]
# The library makes these, so their constructors are not shown.
RESULTS = {
    "Case",
    "Density",
    "Explanation",
    "Figure",
    "Finding",
    "Report",
    "Reports",
    "Score",
    "Working",
}
SECTIONS = {
    "Classifiers": ["fits"],
    "Decisions": ["decision"],
    "Densities": ["densities"],
    "Estimation": ["estimation"],
    "Error analysis": ["analysis"],
    "Precision, files and errors": ["numerics", "storage", "errors"],
}
TOOLS = {"Oracle": oracle, "Plots": plots, "Export": export, "Lecture": lecture}
SHARED_FROM = 3  # a flag that so many commands take is described once


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def fresh(path):
    """Return a page as it should be: its own head, and then the generated part."""
    head, _ = re.split(rf"(?<={re.escape(COMMAND)} -->)\n", read(path))
    return "\n\n".join([head, *PAGES[path]()]) + "\n"


def api_page():
    public = {name: getattr(br, name) for name in br.__all__}
    for title, folders in SECTIONS.items():
        yield f"## {title}"
        if title == "Densities":
            yield "Every density has these members:"
            yield from members(Density, EVERY_DENSITY)
        for name in [n for n in public if public[n].__module__.split(".")[1] in folders]:
            yield from entry(public.pop(name))
    assert not public, f"add a section for {list(public)}"
    for title, tool in TOOLS.items():
        yield from (f"## {title}", f"These are in `{tool.__name__}`.")
        for name in tool.__all__:
            yield from entry(getattr(tool, name))
    yield "## Other imports"
    for function in (load_iris, as_decimal, main):
        yield from entry(function, f"{function.__module__}.")


def entry(value, module=""):
    name = module + value.__name__
    yield f"### `{name}`"
    is_class = inspect.isclass(value)
    if name not in RESULTS and not (is_class and issubclass(value, Exception)):
        yield f"`{name}{arguments(value)}`"
    yield from paragraphs(value)
    if is_class:
        yield from members(value, public_members(value))
    elif result := result_class(value):
        yield f"**Each result:** {' '.join(paragraphs(result))}"
        yield from members(result, public_members(result))


def result_class(function):
    """Return the class of a function's results, unless it has an entry of its own."""
    function = inspect.unwrap(function)
    for word in re.findall(r"\w+", function.__annotations__["return"]):
        found = function.__globals__.get(word)
        ours = inspect.isclass(found) and found.__module__.startswith("bayes_ref")
        if ours and word not in {*br.__all__, *RESULTS}:
            return found
    return None


def public_members(owner):
    names = {*dir(owner), *getattr(owner, "__dataclass_fields__", ())} & MEMBERS
    if issubclass(owner, dict):
        names -= {*dir(dict)}
    if issubclass(owner, Density):
        names -= {*EVERY_DENSITY, "outcomes"}  # the last serves the library
    return sorted(names)


def members(owner, names):
    methods = {n: getattr(owner, n) for n in names if inspect.isroutine(getattr(owner, n, None))}
    methods = {name: method for name, method in methods.items() if callable(method)}
    items = [f"- `{n}{arguments(m)}`: {' '.join(paragraphs(m))}" for n, m in methods.items()]
    if attributes := [f"`{name}`" for name in names if name not in methods]:
        items.insert(0, f"- Attributes: {', '.join(attributes)}")
    if items:
        yield "\n".join(items)


def arguments(function):
    """Return a signature without ``self`` and the annotations."""
    given = inspect.signature(function).parameters.values()
    return inspect.Signature([p.replace(annotation=p.empty) for p in given if p.name != "self"])


def paragraphs(value):
    """Return a docstring as Markdown, without its examples."""
    parts = inspect.getdoc(value).split("\n\n")
    return [markdown(part) for part in parts if not part.startswith(">>>")]


def markdown(text):
    pieces = " ".join(text.split()).replace("``", "`").split("`")
    special = r"[*<\[\]]|(?<![^\W_])_|_(?![^\W_])"
    pieces[::2] = [re.sub(special, r"\\\g<0>", prose) for prose in pieces[::2]]
    return "`".join(pieces)


def command_page():
    parsers = argparse.ArgumentParser(prog="bayes-ref").add_subparsers()
    for name in [m.name for m in pkgutil.iter_modules(commands.__path__) if m.name[0] != "_"]:
        importlib.import_module(f"{commands.__name__}.{name}").add_parser(parsers)
    takers = defaultdict(list)
    for name, parser in parsers.choices.items():
        for row in flags(parser):
            takers[row].append(name)
    shared = [row for row in takers if len(takers[row]) >= SHARED_FROM and row[0][1] == "-"]
    for name, parser in parsers.choices.items():
        example = parser.epilog.split("\n\nThe rules")[0] if parser.epilog else ""
        yield from (f"## {name}", markdown(parser.description))
        yield table(["Argument", "Meaning"], [row for row in flags(parser) if row not in shared])
        if own := [row[0] for row in flags(parser) if row in shared]:
            yield f"It also takes these [shared flags](#shared-flags): {', '.join(own)}."
        if example:
            yield f"```text\n{example}\n```"
    yield from ("## Shared flags", "`COL` is a column's name, or its number from 1.")
    yield table(["Flag", "Meaning"], shared)
    title, rules = read("bayes_ref/cli/tables/rules.txt").split("\n\n", 1)
    yield from (f"## {title}", f"```text\n{rules}```")


def flags(parser):
    for action in parser._actions[1:]:  # after --help
        choices = action.choices and "{" + ",".join(action.choices) + "}"
        value = "" if action.nargs == 0 else action.metavar or choices or action.dest.upper()
        usage = f"{', '.join(action.option_strings)} {value}".strip()
        cells = f"`{usage}`", markdown((action.help or "") % vars(action))
        yield tuple(cell.replace("|", r"\|") for cell in cells)


PAGES = {"docs/api.md": api_page, "docs/command-line-reference.md": command_page}

if __name__ == "__main__":
    for page in PAGES:
        (ROOT / page).write_bytes(fresh(page).encode())
