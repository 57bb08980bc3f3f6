"""The text of --set, which is the same for every command."""

from __future__ import annotations

from contextlib import suppress

from ..errors import BayesRefError


def read_setting(setting: str) -> tuple[str, object]:
    """Return the name and the value in NAME=VALUE. Commas or brackets make a list.

    >>> [read_setting(text) for text in ("k=3", "max-steps = 'all'", "width=[0.5]", "p=1,true")]
    [('k', 3), ('max_steps', 'all'), ('width', [0.5]), ('p', [1, True])]

    """
    name, _, text = (part.strip() for part in setting.partition("="))
    if not text:
        raise BayesRefError(f"--set {setting!r} has no value; write NAME=VALUE, such as k=3")
    values = list(map(_value, comma_separated(text.strip("[]"))))
    return name.replace("-", "_"), values if "," in text or "[" in text else _value(text)


def comma_separated(text: str) -> list[str]:
    """Return the parts that are not blank."""
    return [part.strip() for part in text.split(",") if part.strip()]


def _value(text: str) -> object:
    for read in int, float:
        with suppress(ValueError):
            return read(text)
    return {"true": True, "false": False}.get(text.lower(), text.strip("\"'"))
