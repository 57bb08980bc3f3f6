"""Fisher's Iris data: four lengths, in centimetres, of 50 flowers from each of three species.

Measured by Edgar Anderson and published in R. A. Fisher, "The use of multiple measurements in
taxonomic problems", Annals of Eugenics 7 (1936), 179-188. The numbers are taken from
scikit-learn's copy, which follows the paper where the UCI copy departs from it.
"""

from __future__ import annotations

import pkgutil

FEATURE_NAMES = ("sepal_length", "sepal_width", "petal_length", "petal_width")


def iris_csv() -> bytes:
    """Return the table as a CSV file with a header, also when the package is in a zip."""
    return pkgutil.get_data(__name__, "iris.csv") or b""


def load_iris() -> tuple[list[list[float]], list[str]]:
    """Return the rows, in the order of ``FEATURE_NAMES``, and their species.

    >>> rows, labels = load_iris()
    >>> len(rows), rows[0], labels[0]
    (150, [5.1, 3.5, 1.4, 0.2], 'setosa')

    """
    _, *records = (line.split(",") for line in iris_csv().decode().split())
    return [[float(x) for x in record[:-1]] for record in records], [r[-1] for r in records]
