"""JSON text: laid out for people, and read strictly."""

from __future__ import annotations

import json
import re
from array import array
from binascii import crc32
from collections import Counter
from itertools import accumulate
from typing import NoReturn

from ..errors import BayesRefError, show

_MAX_DEPTH = 100  # far beyond any real model, and within every Python's limit of recursion
_LINE = 100  # characters, up to which an object stays on one line
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
# Each bracket as a signed byte, 1 or −1, by which it changes the depth.
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)).difference(b"[{]}"))

# Parsing takes up to 30 times a text's size in memory. Longer text must look like ours first.
_MOST_UNSEEN = 1_000_000
_LEAST_PER_LIST = len("[0], ")  # characters; no release writes rows more tightly


class TooDeepError(BayesRefError):
    """Nesting is counted before parsing, as each Python's parser has another limit."""


def laid_out(value: object, indent: str = "") -> str:
    """Return JSON with each short or flat value on one line, so that a matrix looks like one.

    >>> print(laid_out({"mean": [0.0, 1.0], "factor": [[2.0], [1.0, 3.0]]}))
    {
      "mean": [0.0, 1.0],
      "factor": [
        [2.0],
        [1.0, 3.0]
      ]
    }
    """
    inner = indent + "  "
    if isinstance(value, dict):
        entries, (start, end) = [f'"{k}": {laid_out(v, inner)}' for k, v in value.items()], "{}"
        line = ", ".join(entries)
        one_line = "\n" not in line and len(line) <= _LINE
    elif isinstance(value, (list, tuple)):
        if set(map(type, value)) == {float}:
            return repr(list(value))  # quickly, as training rows are many
        entries, (start, end) = [laid_out(entry, inner) for entry in value], "[]"
        one_line = not any(entry[0] in "[{" for entry in entries)
    elif type(value) is float or type(value) is int:
        return repr(value)  # the shortest digits that read back as the same bits
    else:
        return json.dumps(value, ensure_ascii=not str(value).isprintable())
    if one_line:
        return start + ", ".join(entries) + end
    return f"{start}\n{inner}" + f",\n{inner}".join(entries) + f"\n{indent}{end}"


def screened(content: str | bytes, format_name: str) -> str:
    """Return a file's text, unless it shows without parsing that it is not in that format.

    A file of the format may be of any size, so the limit is on text that does not look like one.
    """
    text = as_text(content)
    if len(text) > _MOST_UNSEEN:
        problem = f"it is over the limit of {_MOST_UNSEEN:,} characters for text"
        if not re.search(rf'"format"\s*:\s*"{re.escape(format_name)}"', text):
            raise BayesRefError(f'{problem} without "format": "{format_name}"')
        if _LEAST_PER_LIST * (text.count("[") + text.count("{")) > len(text):
            raise BayesRefError(f"{problem} that is little but brackets")
    return text


def as_text(content: str | bytes) -> str:
    """Return UTF-8, with or without its byte-order mark, as text."""
    try:
        text = content if isinstance(content, str) else content.decode()
    except UnicodeDecodeError as error:
        raise BayesRefError(f"it is not UTF-8 text (at byte {error.start})") from None
    return text.removeprefix("\ufeff")


def check_depth(text: str) -> None:
    """Refuse JSON that is nested more deeply than any file of ours."""
    outside_strings = re.sub(_STRING, "", text).encode("ascii", "ignore")
    steps = array("b", outside_strings.translate(_STEPS, _NOT_BRACKETS))
    if max(accumulate(steps), default=0) > _MAX_DEPTH:
        raise TooDeepError(f"it is nested too deeply, over {_MAX_DEPTH} levels")


def parsed(text: str) -> object:
    """Return the value of strict JSON. Every number comes back as a float."""
    if not text or text.isspace():
        raise BayesRefError("it is empty")
    check_depth(text)
    try:
        return json.loads(
            text, parse_int=float, parse_constant=_no_constant, object_pairs_hook=_distinct_keys
        )
    except json.JSONDecodeError as error:
        raise BayesRefError(f"it is cut short, damaged or not JSON ({error})") from None


def checksum(value: object, *, signed_zeros: bool = False) -> str:
    """Return the CRC-32 of a parsed value. Spacing, key order and spelling play no part.

    Nor does the sign of a zero, which JavaScript drops. Release 0.1.0 counted ``signed_zeros``.

    >>> checksum(parsed('{"a": 1, "b": "é"}')) == checksum(parsed('{"b":"\\\\u00e9","a":1.0}'))
    True
    """
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    if not signed_zeros and re.search(r"-0\.0\b", text):
        unsigned = json.loads(text, parse_float=lambda digits: float(digits) or 0.0)
        text = json.dumps(unsigned, separators=(",", ":"))
    return f"{crc32(text.encode()):08x}"


def _no_constant(token: str) -> NoReturn:
    raise BayesRefError(f"it holds {token}, which is not JSON")


def _distinct_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise BayesRefError(f"it has the key {show(key)} twice in one object")
    return found
