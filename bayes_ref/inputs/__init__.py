"""From what callers hold (lists, mappings, arrays, frames) to checked rows."""

from .names import Names as Names, checked_names as checked_names
from .rows import (
    Cell as Cell,
    Column as Column,
    Point as Point,
    Row as Row,
    any_value as any_value,
    binary as binary,
    by_name as by_name,
    cells as cells,
    clean_floats as clean_floats,
    count as count,
    number as number,
    read_row as read_row,
    vector as vector,
)
from .tables import (
    Table as Table,
    Weights as Weights,
    categorical_columns as categorical_columns,
    clean_matrix as clean_matrix,
    column as column,
    column_names as column_names,
    keyed_rows as keyed_rows,
    labels as labels,
    matrix as matrix,
    named_table as named_table,
    raw_rows as raw_rows,
    read_rows as read_rows,
    table as table,
    weighted as weighted,
    weights as weights,
)
