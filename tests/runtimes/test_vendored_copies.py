"""Vendored copies pass mypy --strict as they stand, and the larger ones run too."""

import sys

import pytest

from tests.cli.running import succeed
from tests.cli.test_vendor import FITS, printed, vendor
from tests.runtimes.programs import output
from tests.test_vendoring import copy

CALLER = """
from app.only_fit_lda import BayesClassifier, Explanation, fit_lda
from app.only_fit_lda import fit_knn  # type: ignore[attr-defined]
from app.only_formulas import formulas

model: BayesClassifier[str] = fit_lda([0, 1, 4, 5], ["a", "a", "b", "b"])
steps: Explanation = model.explain(2)
word: str = fit_lda([0, 1, 4, 5], ["a", "a", "b", "b"]).decide(2)
number: int = fit_lda([0, 1, 4, 5], ["a", "a", "b", "b"]).decide(2)  # type: ignore[assignment]
formulas.bayes_rule([0.9, 0.1], (0.5, 0.5))
formulas.bayes_rule([0.9, 0.1])  # type: ignore[call-arg]
"""


def test_every_copy_and_its_caller_pass(tmp_path):
    app = tmp_path / "app"
    for name in [
        *FITS,
        "formulas",
        "fitted",
        "load_classifier",
        "working",
        "export",
        "oracle",
        "plots",
    ]:
        succeed("vendor", name, "-o", app / f"only_{name}")
    succeed("vendor", "lecture", "-o", app / "with_lecture")
    succeed("vendor", "-o", app / "library")
    copy(app / "by_hand", tools=False)
    (app / "caller.py").write_text(CALLER)
    assert "no issues found" in output(
        sys.executable, "-m", "mypy", "--strict", "app", cwd=tmp_path
    )


@pytest.mark.parametrize(
    ("names", "code", "expected"),
    [
        ("oracle", "bool(bayes.oracle.check('evidence', lambda p, P: 0.5, hard=False))", "False"),
        ("export fit_lda", "'def decide' in bayes.export.module_source(LDA)", "True"),
        ("plots fit_lda", "'<svg' in bayes.plots.plot_classifier(LDA).svg", "True"),
        (
            "formulas working",
            "bayes.working(bayes.formulas.evidence, [1, 4], [0.5, 0.5]).result",
            "2.5",
        ),
        (
            "lecture",
            "len(import_module('.lecture.catalogue', bayes.__name__).errata()) > 7",
            "True",
        ),
        ("lecture", "import_module('.lecture.examples', bayes.__name__).run('duda-hart')", "None"),
        ("", "bayes.loads(bayes.dumps(LDA)).decide(1)", "a"),
    ],
)
def test_the_tools_and_the_whole_library_work(tmp_path, names, code, expected):
    vendor(tmp_path, *names.split())
    code = code.replace("LDA", "bayes.fit_lda([0, 2, 4, 6], list('aabb'))")
    lines = printed(tmp_path, f"from importlib import import_module\nprint({code})").splitlines()
    assert expected in lines[-1]
