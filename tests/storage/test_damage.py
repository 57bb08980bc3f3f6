import json
from random import Random

import pytest

import bayes_ref as br
from bayes_ref.storage import dumps, loads
from tests.storage.models import EVERY_KIND

NORMAL = '{"type": "normal", "mean": 0, "variance": 1}'
TIES = '{"type": "neighbor-share", "search": 0, "k": 1, "members": [0], "ties": "all"}'
SEARCH = '[{"p": 2, "rows": [[0], [2]]}]'
STRANGERS = [None, True, -1, 0, 0.5, 1e308, "x", "0", [], [[]], [1], {}, {"float": 0.5}]


def file(model, version=1, searches="[]"):
    return (
        f'{{"format": "bayes-ref", "version": {version}, "model": {model}, "searches": {searches}}}'
    )


def classifier(*labels, loss="null"):
    prior = 1 / len(labels)
    classes = ", ".join(f'{{"label": {c}, "prior": {prior}, "density": {NORMAL}}}' for c in labels)
    rest = f'"feature_names": null, "ignored_columns": [], "loss": {loss}, "classes": [{classes}]'
    return file(f'{{"type": "classifier", {rest}}}')


BAD_FILES = [
    ("", "it is empty"),
    ("model.json", "not JSON"),
    (b"\x80\x04\x95 a pickle", "not UTF-8"),
    ("[1, 2]", "not a model file"),
    (NORMAL, "not a model file"),
    (file(NORMAL) + "{}", "not JSON"),
    (file('{"type": "from the future"}', 99), "newer format, version 99; upgrade"),
    (file(NORMAL, 0), "at version: expected 1"),
    (file(NORMAL, 1.5), "at version: expected 1"),
    (file(TIES, 1, SEARCH), "'ties' is unknown"),
    (file(TIES.replace("all", "some"), 2, SEARCH), "at model: ties must be one of"),
    (file(NORMAL, "true"), "at version"),
    (file(NORMAL, '"1"'), "at version"),
    (file(NORMAL.replace("0", "NaN")), "NaN, which is not JSON"),
    (file(NORMAL.replace("0", "-Infinity")), "Infinity, which is not JSON"),
    (file(NORMAL.replace("0", "1e999")), "model.mean: expected a finite number"),
    (file(NORMAL.replace("0", "9" * 10_000)), "model.mean: expected a finite number"),
    (file(NORMAL.replace("0", "true")), "model.mean: expected a finite number"),
    (file(NORMAL.replace("1", "-1")), "variance must be positive"),
    (file(NORMAL.replace("}", ', "mean": 2}')), "'mean' twice"),
    (file(NORMAL.replace("}", ', "skew": 2}')), "'skew' is unknown"),
    (file(NORMAL.replace('"mean": 0,', "")), "'mean' is missing"),
    (file(NORMAL.replace("normal", "builtins.print")), "name of a built-in density"),
    (file('{"type": "gaussian", "mean": [0, 0], "factor": [[1, 2], [0, 1]]}'), "lower triangle"),
    (file('{"type": "beta", "a": 1, "b": 1}', searches='[{"p": 1e999, "rows": [[0]]}]'), "finite"),
    (file('{"type": "neighbor-density", "search": -1, "k": 1}'), "model.search"),
    (file('{"type": "categorical", "categories": [1, true], "probabilities": [0, 1]}'), "twice"),
    (file('{"type": "categorical", "categories": [1, 2], "probabilities": [1]}'), "2 entries"),
    (classifier(1, '{"float": 1}'), "twice"),
    (classifier(1, '"a"'), "mix kinds"),
    (classifier(1.5), r"classes\[0\].label"),
    (classifier(2**53 + 1), "below 2"),
    (classifier('{"integer": "12"}'), "hexadecimal"),
    (classifier('{"code_points": [1114112]}'), "code points"),
    (classifier(1, loss='{"added_decisions": [1], "matrix": [[0, 1]]}'), "twice"),
    (classifier(1, loss='{"added_decisions": [], "matrix": [[0, 1]]}'), "1 entries, got 2"),
    ("[" * 200_000, "nested too deeply"),
    (file('{"a": ' * 200 + "1" + "}" * 200), "nested too deeply"),
    ('"' + '\\"' * 200_000, "cut short"),
]


@pytest.mark.parametrize(("text", "message"), BAD_FILES, ids=[m for _, m in BAD_FILES])
def test_a_bad_file_gets_a_clear_error(text, message):
    with pytest.raises(br.BayesRefError, match=f"^cannot load the text: .*{message}") as caught:
        loads(text)
    assert len(str(caught.value)) < 300


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps([{"id": 12345}] * 100_000), 'without "format"'),
        (file(json.dumps([[]] * 300_000)), "little but brackets"),
    ],
    ids=["other JSON", "empty lists"],
)
def test_long_text_that_is_no_model_is_refused_unparsed(monkeypatch, text, message):
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(br.BayesRefError, match=f"limit of 1,000,000 characters .*{message}"):
        loads(text)


def test_a_long_model_opens_even_without_its_layout(monkeypatch):
    monkeypatch.setattr("bayes_ref.storage.text._MOST_UNSEEN", 100)
    model = br.KernelDensity([i % 10 for i in range(500)], 1)
    reordered = dict(reversed(json.loads(dumps(model)).items()))
    assert loads(dumps(model)) == loads(json.dumps(reordered, separators=(",", ":"))) == model


def test_brackets_in_text_are_not_nesting():
    label = '\\"' + "[" * 500
    assert loads(classifier(json.dumps(label))).classes == (label,)


def test_every_truncation_is_refused():
    content = dumps(EVERY_KIND["naive-bayes"][0]).encode().rstrip()
    for size in range(len(content)):
        with pytest.raises(br.BayesRefError):
            loads(content[:size])


def test_a_flipped_bit_never_gives_another_model():
    model, rng = EVERY_KIND["loss"][0], Random(2)
    content = dumps(model).encode()
    for place in range(len(content)):
        damaged = bytearray(content)
        damaged[place] ^= 1 << rng.randrange(8)
        try:
            loaded = loads(damaged)
        except br.BayesRefError:
            continue
        assert loaded == model  # as when a seventeenth digit changes


def test_an_edit_is_accepted_once_the_checksum_is_deleted():
    document = json.loads(dumps(br.Normal(0, 1)))
    document["model"]["mean"] = 5
    with pytest.raises(br.BayesRefError, match='delete "checksum"'):
        loads(json.dumps(document))
    del document["checksum"]
    assert loads(json.dumps(document)) == br.Normal(5, 1)


def places(value):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield value, key
            yield from places(value[key])


@pytest.mark.parametrize("name", EVERY_KIND)
def test_any_value_in_any_place_is_refused_or_makes_a_valid_model(name):
    document, rng, refused = json.loads(dumps(EVERY_KIND[name][0])), Random(name), 0
    del document["checksum"]
    for parent, key in list(places(document)):
        original = parent[key]
        for parent[key] in rng.sample(STRANGERS, 3):
            try:
                model = loads(json.dumps(document))
            except br.BayesRefError:
                refused += 1
            else:
                assert loads(dumps(model)) == model
        parent[key] = original
    assert refused > 10
