import enum
import json
import math
import struct
from dataclasses import dataclass
from random import Random

import pytest

import bayes_ref as br
from bayes_ref.densities.base import Density
from bayes_ref.densities.factorised import Factorised
from bayes_ref.densities.function import FunctionDensity
from bayes_ref.densities.user import UserDensity
from bayes_ref.fits.names import MODELS
from bayes_ref.storage import decoding, dumps, encoding, loads
from bayes_ref.storage.families import FAMILIES, StoredFamily
from tests.storage.models import EVERY_KIND, LABELS, NUMBERS, ODD_LABELS, answers


def typed(values):
    return [(type(value), ascii(value)) for value in values]


@pytest.mark.parametrize("name", EVERY_KIND)
def test_a_loaded_model_is_the_same_to_the_last_bit(name):
    model, queries = EVERY_KIND[name]
    text = dumps(model)
    loaded = loads(text)
    assert loaded == model
    assert repr(answers(loaded, queries)) == repr(answers(model, queries))
    assert dumps(loaded) == text


@pytest.mark.parametrize("name", EVERY_KIND)
def test_a_file_is_strict_json_that_survives_another_tool(name):
    """JavaScript's JSON, for one, has doubles only and writes 1.0 as 1."""

    def double(digits):
        return int(x) if (x := float(digits)).is_integer() and abs(x) < 1e21 else x

    model = EVERY_KIND[name][0]
    document = json.loads(
        dumps(model).encode(), parse_int=double, parse_float=double, parse_constant=pytest.fail
    )
    assert dumps(loads(json.dumps(document, sort_keys=True, allow_nan=False))) == dumps(model)


def test_every_built_in_density_and_classifier_is_covered():
    bases = [Density, *Density.__subclasses__()]
    families = {c for base in bases for c in base.__subclasses__() if c.__name__[0] != "_"}
    families = {c for c in families if c.__module__.startswith("bayes_ref.")}
    models = [model for model, _ in EVERY_KIND.values()]
    parts = [p for model in models for p in getattr(model, "densities", {0: model}).values()]
    assert families - {Factorised, FunctionDensity, UserDensity} <= set(map(type, parts))
    assert set(MODELS) <= set(EVERY_KIND)


@pytest.mark.parametrize("labels", ODD_LABELS, ids=ascii)
def test_labels_categories_and_decisions_keep_their_types(labels):
    model = loads(dumps(br.fit_categorical_nb([[v] for v in labels], labels)).encode())
    assert typed(model.classes) == typed(labels)
    assert typed(model.densities[labels[0]].parts[0].probabilities) == typed(labels)
    loss = {"only": dict.fromkeys(["only", *labels[::-1]], 1)}
    model = loads(dumps(br.BayesClassifier([1], {"only": br.Normal(0, 1)}, loss)))
    assert typed(model.decisions) == typed(["only", *labels[::-1]])


def test_an_integer_too_long_to_print_is_kept():
    assert loads(dumps(br.Categorical({10**5000: 1}))).pdf(10**5000) == 1


def test_names_stay_text_and_stay_readable():
    names = ("höhe", "\udc80", "\u202e", '"]]]')
    text = dumps(br.fit_multinomial_nb([[1, 2, 3, 4]], ["a"], feature_names=names))
    assert loads(text.encode()).feature_names == names
    assert "höhe" in text and "\u202e" not in text


def test_any_double_comes_back():
    rng = Random(1)
    doubles = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(2000)]
    mean = [x for x in doubles if math.isfinite(x)] + [-0.0, 5e-324, 1.7976931348623157e308]
    loaded = loads(dumps(br.SphericalGaussian(mean, 1)))
    assert list(map(float.hex, loaded.mean)) == list(map(float.hex, mean))


def test_a_complement_below_the_rounding_of_p_is_kept():
    for name in ("bernoulli", "binomial"):
        loaded = loads(dumps(EVERY_KIND[name][0]))
        assert (loaded.p, loaded.q * 1e30) == (1, pytest.approx(1))


def test_a_factor_whose_covariance_rounds_to_singular_is_kept():
    factor = ((1.0, 0.0), (1.0, 1e-12))
    assert loads(dumps(br.Gaussian.from_factor([0, 0], factor))).factor == factor


def test_bins_and_trials_beyond_the_exact_doubles_are_kept():
    for density in (br.Histogram({(2**60 + 1,): 1}, 1), br.Binomial(2**60 + 1, 0.5)):
        assert loads(dumps(density)) == density


def test_neighbours_are_stored_and_searched_once_for_all_classes():
    text = dumps(br.fit_knn(NUMBERS, LABELS))
    assert text.count(str(NUMBERS[3])) == 1
    assert len({id(p.search) for p in loads(text).densities.values()}) == 1


@pytest.mark.parametrize(("ties", "version", "first"), [("first", 1, 1), ("all", 2, 1 / 3)])
def test_a_file_takes_version_2_only_if_it_must(ties, version, first):
    text = dumps(br.fit_knn([0, 2, 2], ["a", "b", "b"], k=1, ties=ties))
    assert json.loads(text)["version"] == version
    assert loads(text).posterior(1)["a"] == pytest.approx(first)


def test_a_file_of_an_earlier_version_cannot_snap():
    text = dumps(br.Histogram.fit([0.3], width=0.1))
    with pytest.raises(br.BayesRefError, match="'snap' is unknown"):
        loads(text.replace('"version": 4', '"version": 3'))


def test_a_new_family_takes_one_entry(monkeypatch):
    @dataclass(frozen=True, init=False)
    class Steps(Density):
        edges: tuple[float, ...]
        count: int
        inner: Density

        def __init__(self, edges, count, inner):
            self.set_fields(edges=tuple(edges), count=count, inner=inner)

    model = Steps([0.5, 2.0], 3, br.Normal(1, 2))
    for module in (decoding, encoding):
        monkeypatch.setattr(module, "FAMILIES", [*FAMILIES, StoredFamily("steps", Steps)])
    assert loads(dumps(model)) == model


def test_each_class_can_have_its_own_neighbours():
    model = br.fit_classifier(NUMBERS, LABELS, lambda rows: br.NeighborDensity.fit(rows, k=2))
    assert loads(dumps(model)) == model


def test_a_file_can_be_loaded_inside_precise():
    model = br.fit_gaussian_nb([[0, 0], [2, 2], [0, 4], [2, 6]], [0, 0, 1, 1])
    with br.precise():
        posterior = loads(dumps(model)).posterior([1e9, 3.5])
    assert posterior[1] == pytest.approx(1 / (1 + math.exp(-2)), rel=1e-15)


class Triangle:
    def log_pdf(self, x):
        return -abs(x)


class Shifted(br.Normal):
    pass


class Cautious(br.BayesClassifier):
    pass


class Colour(enum.IntEnum):
    RED = 1


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Triangle(), "Triangle, which is not a built-in"),
        (Shifted(0, 1), "Shifted, which is not a built-in"),
        (Cautious([1], {"a": br.Normal(0, 1)}), "Cautious, which is not a built-in"),
        (br.BayesClassifier([1], {"a": Triangle()}), "class 'a'.*Triangle"),
        (br.Mixture([1], [br.Independent([Shifted(0, 1)])]), "Shifted"),
        (br.KernelDensity([0], 1, kernel=lambda u: 0.5), "your own kernel"),
        (br.fit_knn([0, 1], ["a", "b"], k=1, metric=math.dist), "your own metric"),
        (br.BayesClassifier([1], {Colour.RED: br.Normal(0, 1)}), "Colour, would be lost"),
        (br.Categorical({Colour.RED: 1}), "Colour, would be lost"),
        ("model.json", "cannot save a str"),
    ],
)
def test_what_cannot_be_stored_whole_is_refused(model, message):
    with pytest.raises(br.BayesRefError, match=message):
        dumps(model)


def test_a_precise_model_is_refused_on_both_sides_of_the_block():
    with br.precise():
        model, search = br.fit_lda(NUMBERS, LABELS), br.NeighborSearch([0, 1])
        with pytest.raises(br.PrecisionError):
            dumps(model)
    for precise in (model, model.densities["a"], br.NeighborDensity(search, 1)):
        with pytest.raises(br.PrecisionError):
            dumps(precise)


def test_nothing_is_saved_that_is_too_deep_to_load():
    model = br.Normal(0, 1)
    for _ in range(49):
        model = br.Mixture([1], [model])
    assert loads(dumps(model)) == model
    with pytest.raises(br.BayesRefError, match="nested so deeply"):
        dumps(br.Mixture([1], [model]))
