"""Polars' 128-bit integers, for which Arrow has no type. They become decimals."""

from typing import Any

import pyarrow as pa

from clrt._errors import InvalidArgument


def _with_decimals(dtype: Any) -> Any:
    import polars as pl

    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _with_decimals(field.dtype) for field in dtype.fields})
    if isinstance(dtype, pl.List):
        return pl.List(_with_decimals(dtype.inner))
    if isinstance(dtype, pl.Array):
        return pl.Array(_with_decimals(dtype.inner), dtype.size)
    return pl.Decimal(38, 0) if str(dtype) in ("Int128", "UInt128") else dtype


def column_of(series: Any) -> pa.ChunkedArray:
    import polars as pl

    try:
        return pa.chunked_array(series.cast(_with_decimals(series.dtype)))
    except pl.exceptions.InvalidOperationError as error:
        if series.dtype.is_nested():
            raise InvalidArgument(
                f"column {series.name!r} ({series.dtype}) holds an integer of 39 digits, which "
                "Arrow cannot take there; unnest it, or cast it to String"
            ) from error
    return pa.chunked_array(series.cast(pl.String)).cast(pa.large_string()).cast(pa.decimal256(39))


def table_of(frame: Any) -> pa.Table:
    wide = [name for name, dtype in frame.schema.items() if _with_decimals(dtype) != dtype]
    # Nulls hold their places while the frame is exported whole, with its fields' metadata.
    table = pa.table(frame.with_columns(**dict.fromkeys(wide)) if wide else frame)
    for name in wide:
        table = table.set_column(table.schema.get_field_index(name), name, column_of(frame[name]))
    return table
