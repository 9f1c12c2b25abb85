"""What pandas notes in a table's metadata: its index, and the dtypes that Arrow's types lose."""

import json
import re
from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_NULLABLE = {
    **{pa.type_for_alias(f"int{bits}"): f"Int{bits}" for bits in (8, 16, 32, 64)},
    **{pa.type_for_alias(f"uint{bits}"): f"UInt{bits}" for bits in (8, 16, 32, 64)},
    pa.float32(): "Float32",
    pa.float64(): "Float64",
    pa.bool_(): "boolean",
    pa.string(): "string",
    pa.large_string(): "string",
}
# The Arrow types whose names pandas reads: those with no parameter, but for a unit and a zone.
_READABLE = re.compile(r"(?!fixed_size)\w+(\[.*])?")
FLOATS_HOLD = 2**53  # every integer up to this


def table_of(frame: Any) -> pa.Table:
    """Any index but the default one becomes columns."""
    import pandas as pd

    index = frame.index
    default = isinstance(index, pd.RangeIndex) and index.identical(pd.RangeIndex(len(index)))
    return pa.Table.from_pandas(frame, preserve_index=not default)


def with_named_range(table: pa.Table) -> pa.Table:
    """In a table that pandas wrote, an index that is a range stands only in the metadata."""
    for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["name"] is not None:
            name, rows = str(index["name"]), range(index["start"], index["stop"], index["step"])
            if len(rows) == len(table) and name not in table.column_names:
                table = table.append_column(name, pa.arange(rows.start, rows.stop, rows.step))
    return table


def noted_dtypes(table: pa.Table) -> dict[str, str]:
    """By column. Empty unless the table came from pandas."""
    notes = (table.schema.pandas_metadata or {}).get("columns", [])
    return {note.get("field_name", note["name"]): note["numpy_type"] for note in notes}


def _rounds(column: pa.ChunkedArray) -> bool:
    """Whether it would change as floats, which is how NumPy holds integers with nulls."""
    if column.type not in (pa.int64(), pa.uint64()) or column.null_count == 0:
        return False
    return any(abs(end or 0) > FLOATS_HOLD for end in pc.min_max(column).as_py().values())


def _dtype_to_restore(column: pa.ChunkedArray, noted: list[str | None]) -> str | None:
    """A note may be older than a cast of its column."""
    kind = column.type
    if f"{kind}[pyarrow]" in noted and _READABLE.fullmatch(str(kind)):
        return f"{kind}[pyarrow]"
    if kind in _NULLABLE and (_NULLABLE[kind] in noted or _rounds(column)):
        return _NULLABLE[kind]
    return None


def with_dtypes(table: pa.Table, noted: list[list[str | None]]) -> pa.Table:
    """Has `to_pandas` restore what is `noted` for the sources of each column, where it fits."""
    counts = Counter(table.column_names)
    notes = [
        {
            "name": name,
            "field_name": name,
            "pandas_type": "object",
            "numpy_type": dtype,
            "metadata": None,
        }
        for name, column, sources in zip(table.column_names, table.columns, noted, strict=True)
        if any(sources) and counts[name] == 1 and (dtype := _dtype_to_restore(column, sources))
    ]
    if not notes:
        return table
    metadata = {"index_columns": [], "column_indexes": [], "columns": notes}
    return table.replace_schema_metadata({"pandas": json.dumps(metadata)})
