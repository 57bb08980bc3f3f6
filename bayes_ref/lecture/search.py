"""Finding formulas by id, by erratum or by word."""

from __future__ import annotations

import difflib
import re
import unicodedata

from ..errors import BayesRefError
from .catalogue import Formula, classifiers, errata, formulas

_SIMILAR = 0.7  # the least likeness of a suggestion, which one wrong letter in four still has


def find(query: str) -> list[Formula]:
    """Return the formulas that match, best first. An id or a function finds only its own.

    Otherwise each word of the query must begin some word of the formula's. A whole classifier's
    name is often such a word too, so the classifier comes first and those formulas follow.

    >>> [formula.id for formula in find("Mahalanobis distance")]
    ['mahalanobis-classifier']
    >>> [formula.id for formula in find("e9")]
    ['gaussian-log-likelihood']
    """
    name, wanted = _as_id(query), _words(query)
    owners = named(query)
    if owners and (name in formulas() or name not in classifiers()):
        return owners
    if name.upper() in errata():
        return [formula for formula in formulas().values() if name.upper() in formula.errata]
    if re.fullmatch(r"e\d+", name):
        raise BayesRefError(
            f"there is no erratum {name.upper()}; they run from E1 to E{len(errata())}"
        )
    ranks = {key: _rank(formula, wanted) for key, formula in formulas().items()}
    found = sorted((key for key in ranks if ranks[key]), key=lambda key: -ranks[key])
    if not found and not owners:
        known = {word for formula in formulas().values() for word in _tiers(formula)[0]}
        close = difflib.get_close_matches(
            name, sorted({*formulas(), *classifiers(), *known}), cutoff=_SIMILAR
        )
        advice = f"try {' or '.join(close)}" if close else "try one word, such as risk"
        raise BayesRefError(f"no formula matches {query!r}; {advice}")
    return owners + [formulas()[key] for key in found]


def named(query: str) -> list[Formula]:
    """Return the formula with this id or function, and the whole classifier with this name."""
    name = _as_id(query)
    whole = [own for key, own in classifiers().items() if name in (key, f"fitted.{key}")]
    if name in formulas():
        return [formulas()[name], *whole]
    function = query.strip().replace("-", "_")
    return [own for own in formulas().values() if function in own.functions] + whole


def _as_id(query: str) -> str:
    return "-".join(query.lower().replace("_", " ").split())


def _rank(formula: Formula, wanted: list[str]) -> int:
    """Return 0 for no match, and more the nearer to the id the match is. Whole words count more."""
    tiers = _tiers(formula) if wanted else []
    seen: list[str] = []
    for k, words in enumerate(tiers):
        seen += words
        if all(any(word.startswith(start) for word in seen) for start in wanted):
            return len(tiers) - k + (len(tiers) if set(wanted).issubset(seen) else 0)
    return 0


def _tiers(formula: Formula) -> list[list[str]]:
    """Return the words that find a formula, in groups from its id down to its chapter."""
    sections = [section for own in formula.sections.values() for section in own]
    names = [*formula.functions, *formula.runs]
    texts = [
        [formula.id],
        [formula.title],
        [formula.words, *names],
        [formula.slide, re.sub("`.*?`", "", f"{formula.note} {formula.beyond}")],
        [formula.chapter, *formula.sections, *sections],
    ]
    return [_words(" ".join(text)) for text in texts]


def _words(text: str) -> list[str]:
    """Split a text, ignoring case, accents, plurals and the side of the Atlantic."""
    bare = re.sub("[\u0300-\u036f]|'s\\b", "", unicodedata.normalize("NFKD", text.lower()))
    bare = re.sub("i[sz](?=e|at|ing)", "is", bare.replace("neighbor", "neighbour"))
    return [re.sub("(?<=...[^seiu])s$", "", word) for word in re.findall(r"[^\W_]+", bare)]
