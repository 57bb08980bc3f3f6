import ast
import enum
import re
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from types import ModuleType

import pytest

import bayes_ref as br
from bayes_ref.export import module_source
from tests.export.cases import CASES, EXPORTED, HARD_CASES, assert_agrees, driver, text_model
from tests.storage.models import LABELS, NUMBERS, classifiers


def exported(model):
    module = ModuleType("model")
    exec(module_source(model), vars(module))
    return module


@pytest.mark.parametrize("name", CASES)
def test_the_module_answers_as_its_model_does(name, capsys):
    model, queries = CASES[name]
    exec(driver(queries), {"model": exported(model)})
    assert_agrees(capsys.readouterr().out, model, queries)


@pytest.mark.parametrize("name", HARD_CASES)
def test_hard_cases(name):
    model, x, label, expected = HARD_CASES[name]
    assert exported(model).posterior(x)[label] == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("name", "x", "decision"),
    [
        ("tie", 3, "a"),
        ("tie", 3 + 4e-16, "a"),
        ("tie", 3 + 1e-12, "b"),
        ("tie by rounding", "x", 0),
        ("tie in risk", 3, "a"),
        ("risk that underflows", -500, "b"),
        ("zero prior", -1e6, "b"),
        ("very far", 1e17, "b"),
    ],
)
def test_close_decisions(name, x, decision):
    assert exported(CASES[name][0]).decide(x) == decision


@pytest.mark.parametrize(
    ("name", "x", "message"),
    [
        ("impossible by counts", [1, 1], "no posterior"),
        ("qda", [None, 1], "column 'width' takes a number, got None"),
        ("qda", [1], "expected 2 values in x, got 1"),
        ("qda", {"width": 1}, "no column 'höhe'"),
        ("qda", {1, 2}, "must be a list"),
        ("bernoulli-nb", [2, 1], "takes a 0 or 1, got 2"),
    ],
)
def test_errors_say_why(name, x, message):
    with pytest.raises(ValueError, match=message):
        exported(CASES[name][0]).decide(x)


def test_any_sequence_of_any_numbers_will_do():
    module = exported(CASES["qda"][0])
    assert module.posterior(iter([Decimal("1.5"), Fraction(1, 4)])) == module.posterior((1.5, 0.25))


@pytest.mark.parametrize("name", [*EXPORTED, "shared and missing", "text that looks like code"])
def test_the_module_is_small_imports_only_math_and_holds_the_model_as_literals(name):
    source = module_source(CASES[name][0])
    tree = ast.parse(source)
    imports = [node for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]
    assert list(map(ast.unparse, imports)) == ["import math"]
    assert source.isascii() and len(source) < 8000
    values = {n.target.id: n.value for n in tree.body if isinstance(n, ast.AnnAssign)}
    assert "CLASSES" in values
    for constant in values.keys() - {"POSITIONS"}:
        ast.literal_eval(values[constant])


@pytest.mark.parametrize("name", EXPORTED)
def test_a_module_holds_only_the_code_that_it_uses(name):
    source = module_source(CASES[name][0])
    defined = re.findall(r"^(?:def|class) (_\w+)", source, re.MULTILINE)
    assert len(defined) == len(set(defined)) > 5
    assert [name for name in defined if len(re.findall(rf"\b{name}\(", source)) < 2] == [
        "_Comparison"
    ]


@pytest.mark.parametrize("fit", [br.fit_multinomial_nb, br.fit_bernoulli_nb])
def test_a_text_model_holds_each_word_once(fit):
    model = text_model(fit)
    source, module = module_source(model), exported(model)
    assert (source.count("'word7'"), source.count(repr(module.KINDS[0]))) == (1, 1)
    assert model.feature_names == module.FEATURE_NAMES and len(module.KINDS) == 1000
    assert module.FEATURE_NAMES[module.POSITIONS["word7"]] == "word7"


def test_labels_named_as_the_templates_words_stay_as_they_are():
    labels = ["Label", "_least_error", "_OwnCovariances", "X = 1"]
    assert tuple(sorted(labels)) == exported(br.fit_qda(range(8), labels * 2)).CLASSES


def test_an_integer_too_long_to_print_is_kept():
    assert exported(br.fit_qda([0, 1], [10**5000] * 2)).decide(0) - 10**5000 == 0


def test_where_floats_overflow_a_module_refuses():
    wide, tall = br.Gaussian([0, 0], [[9, 0], [0, 1]]), br.Gaussian([0, 0], [[1, 0], [0, 4]])
    model = br.BayesClassifier("equal", {"wide": wide, "tall": tall})
    assert model.decide([1e200, 1e200]) == "wide"
    with pytest.raises(ValueError, match="floats overflow"):
        exported(model).decide([1e200, 1e200])


def test_other_models_are_refused():
    others = [model for name, (model, _) in classifiers().items() if name not in EXPORTED]
    others.append(br.BayesClassifier([1], {"a": br.Independent([br.Uniform(0, 1)])}))
    assert len(others) > 5
    for model in others:
        with pytest.raises(br.BayesRefError, match="export takes Gaussian classes"):
            module_source(model)


def test_what_a_module_cannot_hold_is_refused():
    class Shifted(br.Normal):
        def log_pdf(self, x):
            return super().log_pdf(x - 1)

    red = enum.IntEnum("Colour", "RED").RED
    with pytest.raises(br.BayesRefError, match="Shifted"):
        module_source(br.BayesClassifier([1], {"a": Shifted(0, 1)}))
    with pytest.raises(br.BayesRefError, match="Colour, would be lost"):
        module_source(br.BayesClassifier([1], {red: br.Normal(0, 1)}))
    with pytest.raises(br.BayesRefError, match="give a classifier"):
        module_source(br.Normal(0, 1))


def test_precise_neither_exports_nor_leaks_into_an_export():
    model = br.fit_qda(NUMBERS, LABELS)
    with br.precise():
        inside = module_source(model)
        with pytest.raises(br.PrecisionError):
            module_source(br.fit_qda(NUMBERS, LABELS))
    assert inside == module_source(model)


@pytest.mark.parametrize("fit", [br.fit_lda, br.fit_multinomial_nb])
def test_a_named_tuple_is_matched_by_name(fit):
    X = [[0, 7], [1, 9], [2, 6], [8, 1], [9, 3], [6, 1]]
    module = exported(fit(X, list("aaabbb"), feature_names=["u", "v"]))
    assert module.decide(namedtuple("Row", "v u")(1, 8)) == "b"
    assert module.decide(namedtuple("Row", "p q")(1, 8)) == "a"


def test_columns_may_be_named_by_numbers():
    model = br.fit_lda({2019: [0, 1, 2, 8, 9, 7], 2020: [5, 7, 5, 1, 0, 2]}, list("aaabbb"))
    assert exported(model).decide({2020: 0, 2019: 9}) == "b"
