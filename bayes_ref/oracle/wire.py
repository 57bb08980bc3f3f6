"""Strict JSON, as programs and vectors files hold it. It has no infinities, so those are text."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping

from .values import Leaf, Value, leaves, like

# R writes "Inf" and "NA", and JavaScript "Infinity".
_NOT_FINITE = re.compile(r"[+-]?inf(inity)?|nan?", re.IGNORECASE)


def strict_json(value: object) -> str:
    """Return JSON in which infinities are spelled "inf" and "-inf"."""

    def spelled(value: object) -> object:
        if isinstance(value, Mapping):
            return {key: spelled(part) for key, part in value.items()}
        if isinstance(value, (list, tuple)):
            return [x if type(x) is float and math.isfinite(x) else spelled(x) for x in value]
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(spelled(value), allow_nan=False)


def with_infinities(value: Value) -> Value:
    """Read the numbers that JSON holds as text."""

    def read(leaf: Leaf) -> Leaf:
        if isinstance(leaf, str) and _NOT_FINITE.fullmatch(leaf):
            return math.nan if leaf.lower() == "na" else float(leaf)
        return leaf

    return like(value, map(read, leaves(value)))
