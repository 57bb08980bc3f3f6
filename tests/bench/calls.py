"""Every public call by its name, as a function from a problem to the task that is timed.

The names are found by walking the API reference, the formulas and the commands. A task may write
files in the current folder.
"""

import csv
import inspect
import pkgutil
from functools import partial
from pathlib import Path

import bayes_ref as br
from bayes_ref import formulas
from bayes_ref.cli import commands
from bayes_ref.cli.main import main
from bayes_ref.densities.base import Density
from bayes_ref.fits.names import MODELS
from bayes_ref.formulas import fitted
from bayes_ref.lecture.iris import load_iris
from bayes_ref.numerics.precision import as_decimal
from tests import reference
from tests.bench.formula_calls import fitted_call, formula_call
from tests.bench.library_calls import FOR_EACH_MODEL, bound, method_call, model_call

# Methods that every density has, but that these can only refuse.
REFUSED = {"Dirichlet.sample", "NeighborDensity.sample"}
REFUSED |= {f"{name}.marginal" for name in ("Dirichlet", "Multinomial", "NeighborDensity")}


def table_file(p, classes=None):
    with Path("table.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            [*(f"{x:.5f}" for x in row), f"kind {k % (classes or p.M)}"]
            for row, k in zip(p.numbers, p.y)
        ]
        csv.writer(file).writerows([[*(f"x{j}" for j in range(p.D)), "kind"], *rows])
    return "table.csv"


def model_file(p):
    run(["fit", table_file(p), "--model", "qda", "-o", "fitted.json"])
    return "fitted.json"


def port_file(p):
    source = "def evidence(likelihoods, priors):\n    return sum(map(mul, likelihoods, priors))\n"
    Path("port.py").write_text(f"from operator import mul\n\n\n{source}", encoding="utf-8")
    return "port.py"


COMMANDS = {
    "bounds": lambda p: [table_file(p, classes=2)],
    "check": lambda p: ["formulas", port_file(p), "--no-hard"],
    "evaluate": lambda p: [table_file(p)],
    "example": lambda p: ["disease-test"],
    "export": lambda p: [model_file(p)],
    "fit": lambda p: [table_file(p), "--model", "qda", "-o", "new.json"],
    "formula": lambda p: ["mahalanobis"],
    "plot": lambda p: [table_file(p), "--model", "qda", "-o", "plot.svg"],
    "predict": lambda p: [model_file(p), "table.csv"],
    "vectors": lambda p: ["mean"],
    "vendor": lambda p: ["fit_lda", "-o", "copy"],
}


def run(argv):
    status = main(argv)
    if status:
        raise br.BayesRefError(f"`bayes-ref {' '.join(argv)}` ended with status {status}")


def command_call(name, p):
    assert name in COMMANDS, f"give the command {name} its arguments in {__name__}"
    return partial(run, [name, *COMMANDS[name](p)])


def _methods(owner):
    names = reference.public_members(owner)
    if issubclass(owner, Density):
        names += reference.EVERY_DENSITY
    return [name for name in names if inspect.isfunction(_unbound(getattr(owner, name, None)))]


def _unbound(member):
    return inspect.unwrap(getattr(member, "__func__", member))


def _library():
    packages = [br, *reference.TOOLS.values()]
    public = [getattr(package, name) for package in packages for name in package.__all__]
    for value in [*public, load_iris, as_decimal, main]:
        name, is_class = value.__name__, inspect.isclass(value)
        if value is Density or (is_class and issubclass(value, Exception)):
            continue
        if name not in reference.RESULTS:
            yield name, partial(bound, value, name)
        owner = value if is_class else reference.result_class(value)
        for member in _methods(owner) if owner else ():
            if f"{name}.{member}" not in REFUSED:
                yield f"{name}.{member}", partial(method_call, value, member)


def every_call():
    found = dict(_library())
    for kind in MODELS:
        found |= {f"{kind}: {work}": partial(model_call, kind, work) for work in FOR_EACH_MODEL}
    found |= {f"formulas.{name}": partial(formula_call, name) for name in formulas.__all__}
    found |= {f"fitted.{name}": partial(fitted_call, name) for name in fitted.__all__}
    names = [m.name for m in pkgutil.iter_modules(commands.__path__) if m.name[0] != "_"]
    return found | {f"bayes-ref {name}": partial(command_call, name) for name in names}
