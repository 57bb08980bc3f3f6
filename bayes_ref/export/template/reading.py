"""An observation as checked values, by the library's rules."""

import math

from .interface import FEATURE_NAMES, IGNORED, KINDS, POSITIONS, SKIPS_MISSING, Floats


def read_row(x: object) -> "list[object]":
    """Return the checked values of the columns in use, with None for a missing one."""
    values = values_of(x)
    if len(values) != len(KINDS):
        raise ValueError("expected %d values in x, got %d" % (len(KINDS), len(values)))
    row = list(map(read_cell, range(len(KINDS)), values, KINDS))
    for j in reversed(IGNORED):
        del row[j]
    return row


def read_entries(x: object) -> "dict[int, object]":
    """Return by column the counts or bits that are not zero. An unknown word drops out."""
    named = by_name(x) if is_mapping(x) else None
    if named is None:
        return {j: value for j, value in enumerate(read_row(x)) if value != 0}
    known = [(POSITIONS[name], n) for name, n in named.items() if name in POSITIONS]
    if len(known) < len(named) and not FEATURE_NAMES:
        raise ValueError("the columns have no names, so x's keys must number them from 0")
    counts = [(j, read_cell(j, n, "count")) for j, n in known]
    return {j: n if KINDS[j] == "count" else n and 1.0 for j, n in counts if n != 0}


def read_filled(x: object) -> "list[object]":
    """Return a row of counts or bits, with zero for each key that a dict lacks."""
    entries = read_entries(x)
    return [entries.get(j, 0.0) for j in range(len(KINDS))]


def read_known(x: object) -> "list[object]":
    """Return a row in which a category that no class has is missing."""
    row = read_row(x)
    for j, seen in CATEGORIES.items():
        row[j] = row[j] if is_known(row[j], seen) else None
    return row


def is_known(value: object, seen: "set[object] | dict[object, Floats]") -> bool:
    """Tell whether a category was seen. One of another type is refused, as 3 may mean "3"."""
    if value is None or value in seen:
        return value is not None
    others = [known for known in seen if isinstance(known, str) != isinstance(value, str)]
    if len(others) == len(seen) or str(value) in map(str, others):
        raise ValueError("%r is of another type than the category %r" % (value, others[0]))
    return False


def by_feature_names(x: object) -> "list[object]":
    named, names = by_name(x), FEATURE_NAMES or ()
    if named is None:
        return in_order(x)
    # Beside an unknown name, one that is lacking may be misspelt.
    may_lack = SKIPS_MISSING and is_mapping(x) and all(name in POSITIONS for name in named)
    for name in names:
        if name not in named and not may_lack:
            raise ValueError("x has no column %r; give each of FEATURE_NAMES" % name)
    return [named.get(name) for name in names]


def is_mapping(x: object) -> bool:
    return hasattr(x, "items") and not hasattr(x, "shape")  # which a series has


def by_name(x: object) -> "dict[str, object] | None":
    """Return x's values by name, if x names them."""
    if type(x) in (list, tuple) or hasattr(x, "tocsr"):
        return None
    keys = getattr(x, "_fields", None) or getattr(getattr(x, "dtype", None), "names", None)
    if keys:
        if all(key == "_%d" % j for j, key in enumerate(keys)):  # a named tuple that lost its names
            return None
        values = in_order(x)
    elif hasattr(x, "keys") and hasattr(x, "__getitem__"):
        keys = list(x.keys())
        values = [x[key] for key in keys]
    elif isinstance(x, tuple):  # as on MicroPython, whose named tuples have no _fields
        raise ValueError("cannot tell the names of x's fields; give a dict or a list")
    else:
        return None
    named = dict(zip(map(str, keys), values))
    if len(named) < len(keys):
        raise ValueError("two of x's columns have the same name; rename one")
    only_counts = not is_mapping(x) and keys == list(range(len(KINDS)))  # as a series may
    if only_counts and tuple(named) != FEATURE_NAMES and set(named) == set(POSITIONS):
        raise ValueError("x counts from 0, and FEATURE_NAMES in another order; give a list")
    return None if only_counts else named


def in_order(x: object) -> "list[object]":
    is_table = len(getattr(x, "shape", ())) > 1 or hasattr(x, "tocsr")
    if is_table or is_mapping(x) or isinstance(x, (set, frozenset, bytes)):
        raise ValueError("x must be a list of values, in the order of the columns")
    try:  # on MicroPython, only trying tells whether x is iterable
        return [x] if isinstance(x, str) else list(x)  # type: ignore[call-overload]
    except TypeError:
        return [x]


def read_cell(j: int, value: object, kind: str) -> object:
    """Return a finite float, a category, or None for a missing value."""
    if type(value) is not float and hasattr(value, "tolist"):  # a NumPy scalar
        if getattr(getattr(value, "dtype", None), "kind", None) in ("m", "M"):
            raise bad_cell(j, value, kind)  # a date or a duration, which tolist makes an integer
        value = value.tolist()
    if kind == "category" and isinstance(value, (str, int, bool)):
        return value
    if isinstance(value, (float, int, bool)) or hasattr(value, "as_integer_ratio"):
        try:
            v = float(value)  # type: ignore[arg-type]
        except (TypeError, OverflowError):
            raise bad_cell(j, value, kind) from None
        is_allowed = v in (0, 1) if kind == "0 or 1" else kind != "count" or v >= 0
        if is_allowed and math.isfinite(v):
            return v
        is_missing = math.isnan(v)
    else:
        is_missing = value is None or type(value).__name__ in ("NAType", "NaTType")
    if is_missing and SKIPS_MISSING:
        return None
    raise bad_cell(j, value, kind)


def bad_cell(j: int, value: object, kind: str) -> ValueError:
    column = FEATURE_NAMES[j] if FEATURE_NAMES else j
    return ValueError("column %r takes a %s, got %r" % (column, kind, value))


def numbers(row: "list[object]") -> "list[float]":
    """Return a row that holds only numbers, so that a type checker knows it."""
    return [v for v in row if isinstance(v, float)]


values_of = by_feature_names
# By column in use, the categories that some class has.
CATEGORIES: "dict[int, set[object]]" = {}
