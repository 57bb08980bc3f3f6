"""From what callers hold (lists, mappings, arrays, frames) to checked rows."""

from .checks import AnyLabel as AnyLabel, Label as Label
from .names import (
    Names as Names,
    by_text as by_text,
    checked_names as checked_names,
    names_of as names_of,
    positions as positions,
    sorted_names as sorted_names,
)
from .rows import (
    Cell as Cell,
    CellReader as CellReader,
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
    row_keys as row_keys,
    vector as vector,
    widened as widened,
)
from .sparse import (
    BIT as BIT,
    COUNT as COUNT,
    SparseRow as SparseRow,
    is_mapping as is_mapping,
    read_counts as read_counts,
    read_sparse as read_sparse,
    sparse_rows as sparse_rows,
)
from .tables import (
    Table as Table,
    Weights as Weights,
    are_plain as are_plain,
    categorical_columns as categorical_columns,
    clean_matrix as clean_matrix,
    clean_table as clean_table,
    column as column,
    column_names as column_names,
    keyed_rows as keyed_rows,
    labels as labels,
    mapping_rows as mapping_rows,
    matrix as matrix,
    named_table as named_table,
    raw_rows as raw_rows,
    read_rows as read_rows,
    rereadable as rereadable,
    table as table,
    table_keys as table_keys,
    weighted as weighted,
    weights as weights,
)
