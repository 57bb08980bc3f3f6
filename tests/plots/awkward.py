"""Figures that strain the layout."""

from functools import cache
from random import Random

import bayes_ref as br
from bayes_ref.lecture.iris import load_iris
from bayes_ref.plots import plot_chernoff, plot_classifier, plot_densities, side_by_side

LABELS = [
    '<script>alert("x")</script> & ]]>',
    "a very long name that goes on and on, and then on and on some more, number one",
    "WWW\x00\n\ud800\u202e",
]


@cache
def awkward_figures():
    rows, species = load_iris()
    petals, rng = [row[2:] for row in rows], Random(0)
    labels = [LABELS[i // 50] for i in range(150)]
    kinds = [f"category with a long name {i}" for i in range(14)]
    words = [[rng.choice(kinds), rng.choice(kinds[:5])] for _ in rows]
    far = [[1e9 + a / 1000, b * 1e-12] for a, b in petals]
    tiny = [a * -1e-100 for a, _ in petals]
    eleven = {f"vowel {i}": br.Normal(i, 1 + i / 5) for i in range(11)}
    apart = br.BayesClassifier("equal", {1: br.Normal(0, 1), 2: br.Normal(200, 2)})
    named = br.fit_lda(petals, labels, feature_names=["<b>W</b>" * 20, "a & b " * 30])
    figures = [
        plot_classifier(named, petals, labels, title="WWW long title <i>" * 20),
        plot_classifier(br.fit_lda(far, species), far, species),
        plot_classifier(br.fit_qda(tiny, labels), tiny, labels),
        plot_classifier(br.fit_categorical_nb(words, species), words, species),
        plot_classifier(br.BayesClassifier("equal", eleven, br.reject_loss(list(eleven), 0.7))),
        plot_densities(br.Uniform(-1e300, 1e300)),
        plot_densities(br.Normal(0, 1), x_range=(-2.5e-100, -1.5e-100)),
        plot_densities(br.Categorical(dict.fromkeys(range(60), 1 / 60))),
        plot_chernoff(apart),
    ]
    return [*figures, side_by_side(figures), side_by_side(figures[:3], columns=2)]
