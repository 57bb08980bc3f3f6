"""The densities that a file can name. It can name nothing else.

A family's keys are those of its dataclass fields that its constructor takes, and their
annotations say how to read them. Renaming such a field would change the format.
"""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Mapping
from functools import cached_property
from inspect import Parameter, signature
from types import SimpleNamespace
from typing import NamedTuple, get_type_hints

from ..densities.base import Density
from ..densities.bernoulli import Bernoulli
from ..densities.binomial import Binomial
from ..densities.categorical import Categorical
from ..densities.conjugate import Beta, Dirichlet
from ..densities.exponential import Exponential
from ..densities.gaussian import Gaussian
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.multinomial import Multinomial
from ..densities.neighbor import NeighborDensity, NeighborLikelihood
from ..densities.normal import Normal
from ..densities.spherical import SphericalGaussian
from ..densities.student import StudentT
from ..densities.uniform import Uniform
from ..inputs import Label

# A JSON object has only text for keys, so these mappings have forms of their own.
BY_CATEGORY, BY_BIN = Mapping[Label, float], Mapping[tuple[int, ...], float]


def keys_of(field: Parameter) -> tuple[str, ...]:
    """Return the keys under which a file holds one argument of a constructor."""
    if field.annotation == BY_CATEGORY:
        return "categories", field.name
    return ("bins",) if field.annotation == BY_BIN else (field.name,)


class Added(NamedTuple):
    """A field that came with a later ``version``, and its value in a file that is ``without`` it.

    That value is the format's, and stays when the constructor's default changes.
    """

    version: int
    without: object


@dataclasses.dataclass(frozen=True)
class StoredFamily:
    """A density's ``type`` in a file.

    ``added`` holds the fields that version 1 lacks. ``order`` is for files that list the fields
    otherwise than the class does.
    """

    name: str
    density: type[Density]
    added: Mapping[str, Added] = dataclasses.field(default_factory=dict)
    order: tuple[str, ...] = ()

    @cached_property
    def fields(self) -> list[Parameter]:
        """The constructor's arguments that are stored, with the annotations of their fields."""
        taken = signature(self.density).parameters
        assert dataclasses.is_dataclass(self.density)
        found = dataclasses.fields(self.density)
        # Resolve no other annotation of the class: Python 3.9 cannot evaluate "A | B".
        stored = SimpleNamespace(__annotations__={f.name: f.type for f in found if f.name in taken})
        hints = get_type_hints(stored, vars(sys.modules[self.density.__module__]))
        in_order = dict.fromkeys([*self.order, *hints])
        return [taken[name].replace(annotation=hints[name]) for name in in_order]


FAMILIES = [
    StoredFamily("normal", Normal),
    StoredFamily("gaussian", Gaussian),
    StoredFamily("spherical-gaussian", SphericalGaussian),
    StoredFamily("student-t", StudentT),
    StoredFamily("uniform", Uniform),
    StoredFamily("exponential", Exponential),
    StoredFamily("bernoulli", Bernoulli),
    StoredFamily("binomial", Binomial),
    StoredFamily("categorical", Categorical),
    StoredFamily("multinomial", Multinomial),
    StoredFamily("beta", Beta),
    StoredFamily("dirichlet", Dirichlet),
    StoredFamily("independent", Independent, added={"absent_is_missing": Added(3, False)}),
    StoredFamily("mixture", Mixture),
    StoredFamily(
        "histogram", Histogram, added={"snap": Added(4, False)}, order=("width", "origin")
    ),
    StoredFamily(
        "kernel-density",
        KernelDensity,
        added={"snap": Added(4, False)},
        order=("kernel", "bandwidth"),
    ),
    StoredFamily("neighbor-density", NeighborDensity),
    StoredFamily("neighbor-share", NeighborLikelihood, added={"ties": Added(2, "first")}),
]

ACTIONS_VERSION = 2  # the first with a loss whose decisions are not the classes
STATISTICS_TYPE, STATISTICS_VERSION = "statistics", 2  # and the first version that has that type
VERSION = 4  # the latest, which is the last that this release can read
