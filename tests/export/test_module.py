import ast
import contextlib
import enum
import math
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType, ModuleType

import pytest

import bayes_ref as br
from bayes_ref import oracle
from bayes_ref.export import module_source, parts
from bayes_ref.fits.names import MODELS
from tests.export.cases import CASES, FITTED, HARD_CASES, assert_agrees, driver, text_model
from tests.storage.models import LABELS, NUMBERS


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
        ("bins' edges", 0.3, "a"),  # in bin 3, and not in c's bin 2
        ("bins' edges", 0.7, "b"),
        ("bins' edges, as in old files", 0.3, "a"),  # in bin 2, as 0.3/0.1 < 3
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
        ("categories as text", [True, "3"], "True is of another type than the category 'False'"),
        ("categories as text", ["True", 3], "3 is of another type"),
        ("categorical-nb", ["low", "True"], "'True' is of another type"),
        ("odd-categories", ["2"], "'2' is of another type"),
        ("kernel naive Bayes", [2, 1], "1 is of another type"),
    ],
)
def test_errors_say_why(name, x, message):
    with pytest.raises(ValueError, match=message):
        exported(CASES[name][0]).decide(x)


def test_any_sequence_of_any_numbers_will_do():
    module = exported(CASES["qda"][0])
    assert module.posterior(iter([Decimal("1.5"), Fraction(1, 4)])) == module.posterior((1.5, 0.25))


def test_the_cases_have_every_fit():
    fits = {getattr(br, name) for name in br.__all__ if name.startswith("fit_")}
    assert fits == {MODELS[name].fit for name in FITTED if name in MODELS} | {br.fit_classifier}


@pytest.mark.parametrize("name", [*MODELS, "parzen-box", "loss", "kernel naive Bayes"])
def test_the_oracle_agrees(name):
    model = CASES[name][0]
    module = exported(model)

    def posteriors(queries):
        return [list(module.posterior(x).values()) for x in queries]

    assert oracle.check_model(model, posteriors, missing=model.skips_missing).verdict == "agrees"
    assert oracle.check_model(model, lambda X: list(map(module.decide, X)), output="label")


@pytest.mark.parametrize("name", [*FITTED, "kernel naive Bayes", "text that looks like code"])
def test_the_module_is_short_imports_only_math_and_holds_only_what_it_uses(name):
    source = module_source(CASES[name][0].with_loss(br.reject_loss(CASES[name][0].classes, 0.3)))
    body = ast.parse(source).body
    nodes = [node for statement in body for node in ast.walk(statement)]
    imports = [node for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom))]
    assert list(map(ast.unparse, imports)) == ["import math"] and source.isascii()
    code = [node for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
    assert code[-1].end_lineno < 300  # the data come after it
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert {node.name for node in code} - used == {"posterior", "decide"}


def test_a_name_means_one_thing_in_the_whole_template():
    names = [name for file in parts._FILES for name, _ in parts._parts_of(file)]
    assert len(names) == len(set(names))
    nodes = [node for part in parts.parts().values() for node in ast.walk(ast.parse(part.text))]
    assigned = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    bound = Counter([*assigned, *(node.arg for node in nodes if isinstance(node, ast.arg))])
    assert [
        name for name, part in parts.parts().items() if bound[name] > bool(part.declaration)
    ] == []


@pytest.mark.parametrize("name", [*MODELS, "parzen-box", "family neighbor-density"])
def test_a_module_that_holds_the_training_rows_says_so(name):
    source = module_source(CASES[name][0])
    holds_a_row = repr(tuple(NUMBERS[1])) in source
    assert ("training rows" in ast.get_docstring(ast.parse(source))) == holds_a_row
    assert holds_a_row == any(word in name for word in ("knn", "parzen", "neighbor"))


@pytest.mark.parametrize("fit", [br.fit_multinomial_nb, br.fit_bernoulli_nb])
def test_a_text_model_holds_each_word_once(fit):
    model = text_model(fit)
    source, module = module_source(model), exported(model)
    assert (source.count("'word7'"), source.count(repr(module.KINDS[0]))) == (1, 1)
    assert model.feature_names == module.FEATURE_NAMES and len(module.KINDS) == 1000
    assert module.FEATURE_NAMES[module.POSITIONS["word7"]] == "word7"


def test_labels_named_as_the_templates_words_stay_as_they_are():
    labels = ["Label", "decide", "Gaussian", "X = 1"]
    assert tuple(sorted(labels)) == exported(br.fit_qda(range(8), labels * 2)).CLASSES


def test_an_integer_too_long_to_print_is_kept():
    assert exported(br.fit_qda([0, 1], [10**5000] * 2)).decide(0) - 10**5000 == 0


def test_where_floats_overflow_a_module_refuses():
    wide, tall = br.Gaussian([0, 0], [[9, 0], [0, 1]]), br.Gaussian([0, 0], [[1, 0], [0, 4]])
    model = br.BayesClassifier("equal", {"wide": wide, "tall": tall})
    assert model.decide([1e200, 1e200]) == "wide"
    with pytest.raises(ValueError, match="floats overflow"):
        exported(model).decide([1e200, 1e200])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (br.fit_knn(NUMBERS, LABELS, metric=math.dist), "your own metric"),
        (br.fit_parzen([0, 1], ["a", "b"], bandwidth=1, kernel=abs), "your own kernel"),
        (br.BayesClassifier([1], {"a": br.Binomial(10**9, 0.5)}), "over 1,000,000 trials"),
        (
            br.BayesClassifier([1], {"a": br.fit_knn(NUMBERS, LABELS).densities["b"]}),
            "not those of one k-NN",
        ),
    ],
)
def test_other_models_are_refused(model, message):
    with pytest.raises(br.BayesRefError, match=message):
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
    assert module.decide(namedtuple("Row", "1 2", rename=True)(8, 1)) == "b"
    with pytest.raises(ValueError, match="no column 'v'"):
        module.decide(namedtuple("Row", "u 2", rename=True)(8, 1))
    with pytest.raises(ValueError, match="no column 'u'"):
        module.decide(namedtuple("Row", "V U")(1, 8))


@pytest.mark.parametrize("x", [{0: 1, 1: 8}, MappingProxyType({0: 1, 1: 8}), frozenset([1, 8])])
def test_what_has_no_order_is_not_read_by_position(x):
    with pytest.raises(ValueError, match="must be a list"):
        exported(br.fit_lda(NUMBERS, LABELS)).decide(x)


@pytest.mark.parametrize("name", [name for name in MODELS if MODELS[name].columns == "numbers"])
@pytest.mark.parametrize(("start", "is_refused"), [(1.7e9, True), (-1.7e9, True), (1e5, False)])
def test_in_single_precision_a_module_that_would_be_wrong_refuses_to_load(name, start, is_refused):
    # Near 1.7e9, single precision has only every 128th integer, and these are 60 apart.
    X = [[7, i % 3, start + 60 * i] for i in range(20)]
    options = {} if name in ("knn", "predictive") else {"regularization": 1e-3}
    model = MODELS[name].fit(X, [0] * 10 + [1] * 10, feature_names=["7", "n", "t\n"], **options)
    assert exported(model).decide(X[0]) == 0
    # Doubles lose 1e-20 beside 1, as single precision loses 1e-10.
    on_a_board = module_source(model).replace("1.0 + 1e-10", "1.0 + 1e-20")
    refusal = pytest.raises(ValueError, match=r"column 't\\n' is too far from zero")
    with refusal if is_refused else contextlib.nullcontext():
        exec(on_a_board, {})


def test_columns_may_be_named_by_numbers():
    model = br.fit_lda({2019: [0, 1, 2, 8, 9, 7], 2020: [5, 7, 5, 1, 0, 2]}, list("aaabbb"))
    assert exported(model).decide({2020: 0, 2019: 9}) == "b"
    with pytest.raises(ValueError, match="the same name"):
        exported(model).decide({2020: 0, 2019: 9, "2019": 0})
