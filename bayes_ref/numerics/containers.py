"""Other libraries' scalars, arrays and frames as Python's own values and lists.

They are known by their methods, so none of those libraries is imported. Whatever has two axes
becomes a list of rows, although iterating over a frame gives its columns or their names.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Optional, cast

from ..errors import BayesRefError

Keys = Optional[Sequence[object]]

_PLAIN = {float, int, str, bool, list, tuple, dict, type(None)}
# NumPy's commonest types, and its codes for what Python's own numbers can hold, skip the search.
_USUAL, _NUMBER_CODES = {"ndarray", "float64", "float32", "int64"}, set("?bhilqBHILQefd")
# SciPy's sparse types; NumPy, pandas and torch; polars; pyarrow's arrays; pyarrow's scalars.
_CONVERSIONS = ("toarray", "tolist", "to_list", "to_pylist", "as_py")
# How Arrow starts the name of a pandas frame's unnamed index. Polars keeps no other trace of it.
_PANDAS_INDEX = "__index_level_"


def plain(value: object) -> object:
    """Return a scalar as Python's own, an array or a series as a list, and a table as its rows."""
    if type(value) in _PLAIN or isinstance(value, type):
        return value
    try:
        return _converted(value)
    except BayesRefError:
        raise
    except Exception as error:  # each library has its own, as for a tensor that holds no data
        raise BayesRefError(
            f"cannot read this {type(value).__name__} ({error}); convert it to lists or an array"
        ) from error


def column_keys(X: object) -> Keys:
    """Return what a frame, an Arrow table or a structured array calls its columns."""
    if type(X) in _PLAIN or _is_usual(X) or isinstance(X, type):
        return None
    # Ask the type, because pandas answers for any attribute that is also a column's name.
    if hasattr(type(X), "collect") and hasattr(type(X), "columns"):
        raise BayesRefError(f"a {type(X).__name__} holds no rows yet; call its collect() first")
    if hasattr(type(X), "itertuples"):
        return _listed(X, "columns")
    for attribute in ("column_names", "columns"):
        if hasattr(type(X), attribute):
            return _without_index(X, _listed(X, attribute))
    return _listed(getattr(X, "dtype", None), "names") or None


def column_at(X: object, key: object) -> object:
    """Return one column of a table that is held by columns."""
    return cast("Mapping[object, object]", X)[key]


def method(value: object, name: str) -> Callable[..., Iterable[object]] | None:
    """Return the method of that name, if there is one."""
    found = getattr(value, name, None)
    return found if callable(found) else None


def is_time(value: object) -> bool:
    """Tell whether these are NumPy's dates or durations, which can pass for integers."""
    return getattr(getattr(value, "dtype", None), "kind", None) in ("m", "M")


def snapshot(entry: object) -> object:
    """Return a row as it is now, since a generator may refill it for its next entry."""
    if type(entry) in _PLAIN:  # the usual case, quickly
        return entry.copy() if isinstance(entry, (list, dict)) else entry
    is_container = isinstance(entry, Iterable) or hasattr(entry, "__array__")
    if not is_container or isinstance(entry, (str, bytes, tuple, type)):
        return entry
    has_shape = hasattr(entry, "shape")  # as has a sparse row, which may look like a mapping
    if isinstance(entry, Mapping) and not has_shape:
        return dict(entry)
    if duplicate := method(entry, "clone") or method(entry, "copy"):  # which keep names and types
        return duplicate()
    if method(entry, "keys") or column_keys(entry):  # a database's row, or an Arrow table
        return entry
    values = plain(entry)
    return list(values) if isinstance(values, Iterable) else values


def _without_index(X: object, keys: Sequence[object]) -> list[object]:
    """Leave out the columns in which Arrow keeps the index of a pandas frame."""
    is_arrow = hasattr(type(X), "column_names")
    metadata = is_arrow and getattr(getattr(X, "schema", None), "pandas_metadata", None)
    index = metadata.get("index_columns", ()) if metadata else ()
    return [key for key in keys if key not in index and not str(key).startswith(_PANDAS_INDEX)]


def _converted(value: object) -> object:
    if _is_usual(value) and (tolist := method(value, "tolist")):
        return tolist()
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if kind in ("longdouble", "float128"):
        return _long_float(cast(float, value))
    if keys := column_keys(value):
        if itertuples := method(value, "itertuples"):
            return list(itertuples(index=False, name=None))
        columns = [plain(column_at(value, key)) for key in keys]
        is_record = getattr(value, "shape", None) == ()
        return columns if is_record else list(zip(*cast("list[Iterable[object]]", columns)))
    if keys is not None:
        return []
    if is_time(value):
        return value
    if to_dense := method(value, "to_dense"):  # torch's sparse tensors have no tolist
        value = to_dense()
    for name in _CONVERSIONS:
        if convert := method(value, name):
            converted = convert()
            return converted if type(converted) is type(value) else plain(converted)
    return value


def _is_usual(value: object) -> bool:
    code = getattr(getattr(value, "dtype", None), "char", None)
    return type(value).__name__ in _USUAL and code in _NUMBER_CODES


def _long_float(x: float) -> object:
    """Keep the digits that a float lacks, for ``precise()``."""
    rounded = float(x)
    from fractions import Fraction  # slow to import, and seldom needed

    return Fraction(*x.as_integer_ratio()) if math.isfinite(rounded) and rounded != x else rounded


def _listed(owner: object, attribute: str) -> list[object]:
    keys = getattr(owner, attribute, None)
    return list(keys) if isinstance(keys, Iterable) else []
