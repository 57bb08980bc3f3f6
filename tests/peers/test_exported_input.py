"""Given other libraries' values, an exported module refuses all that its model refuses."""

import datetime
import sqlite3
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import bayes_ref as br
from tests.export.test_module import exported
from tests.storage.models import LABELS, TABLES


def record(names, values, dtype="f8"):
    return np.array([tuple(values)], dtype=[(name, dtype) for name in names])[0]


def database_row(select):
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    row = connection.execute(f"select {select}").fetchone()
    connection.close()
    return row


class OnlyConverts:
    def __float__(self):
        return 1.0


READ_ALIKE = [
    *(np.array([3, 1], dtype=kind) for kind in ("f4", "g", "u1", "O")),
    *(np.array([3, 1], dtype=kind) for kind in ("M8[ns]", "M8[D]", "m8[ns]", "m8[s]", "c16")),
    *([value, 1] for value in (pd.NA, pd.NaT, np.datetime64("NaT", "ns"), Decimal("NaN"))),
    *([value, 1] for value in (pd.Timestamp(3), pd.Timedelta(3), datetime.date.min)),
    *([value, 1] for value in (OnlyConverts(), np.array([3]), np.array(3), np.True_)),
    np.ma.array([3, 1], mask=[True, False]),
    *(pd.Series([3, 1], index) for index in (None, ["v", "u"], ["V", "U"], [1, 0], ["u", "u"])),
    pd.Series({"v": 3}),
    pd.Series([3, 1, 2]),
    pd.Series([3, 1], dtype="M8[ns]"),
    pl.Series([3, 1]),
    *(record(names, [3, 1]) for names in ("vu", "VU")),
    record("uv", [3, 1], "M8[ns]"),
    *(database_row(select) for select in ("3 v, 1 u", "3 p, 1 q", "3 v")),
]
TABLES_OF_ONE_ROW = [
    *(frame({a: [3], b: [1]}) for frame in (pd.DataFrame, pl.DataFrame) for a, b in ("vu", "pq")),
    np.array([[3, 1]]),
    sparse.csr_matrix([[3, 1]]),
    sparse.dok_array([[3, 1]]),
]


def answer(posterior, x):
    try:
        return posterior(x)
    except ValueError:
        return None


@pytest.mark.parametrize("names", [None, ["u", "v"], ["0", "1"], ["1", "0"]])
@pytest.mark.parametrize(
    "fit", [br.fit_lda, br.fit_gaussian_nb, br.fit_multinomial_nb, br.fit_categorical_nb]
)
def test_a_module_reads_x_as_its_model_does(fit, names):
    model = fit(TABLES["counts"], LABELS, feature_names=names)
    module = exported(model)
    for x in READ_ALIKE:
        expected = answer(model.posterior, x)
        assert answer(module.posterior, x) == (expected and pytest.approx(expected)), repr(x)
    assert [x for x in TABLES_OF_ONE_ROW if answer(module.posterior, x)] == []
