"""Brings the tables and arrays of any library into pyarrow."""

import sys
from typing import Any

import pyarrow as pa

from clrt import _pandas, _polars
from clrt._errors import InvalidArgument

# What to do with things that stand for a table, by their library and their class.
_REMEDIES = {
    ("polars", "LazyFrame"): "call its collect() first, or join lazily with clrt.polars.Engine",
    ("dask", "DataFrame"): "use clrt.dask.merge, or call its compute() first",
    ("pyarrow", "FileSystemDataset"): "call its to_table() first",
    ("builtins", "dict"): "make a table of it with pyarrow.table",
    ("builtins", "str"): "if it is a path, read it first, as with pyarrow.parquet.read_table",
}
_DLPACK_CPU = 1


def _is(data: object, library: str, name: str) -> bool:
    """Imports nothing: a library that is not loaded has made no object."""
    return isinstance(data, getattr(sys.modules.get(library), name, ()))


def _remedy(data: object) -> str:
    remedy = _REMEDIES.get((type(data).__module__.partition(".")[0], type(data).__name__))
    return f"; {remedy}" if remedy else ""


def _is_arrow(data: object) -> bool:
    return hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")


def _needs_dlpack(data: object) -> bool:
    """Arrow's and NumPy's arrays have it too, but it has no nulls, strings or times."""
    return hasattr(data, "__dlpack__") and not (_is_arrow(data) or _is(data, "numpy", "ndarray"))


def is_array(data: object) -> bool:
    if _is_arrow(data) or _needs_dlpack(data):
        return True
    return isinstance(data, list | tuple) or getattr(data, "ndim", 0) > 0


def _from_dlpack(data: Any) -> Any:
    """Host memory is read in place. The producer is asked for a host copy of any other."""
    import numpy as np

    on_host = data.__dlpack_device__()[0] == _DLPACK_CPU
    try:
        return np.from_dlpack(data) if on_host else np.from_dlpack(data, device="cpu")
    except (BufferError, RuntimeError, TypeError) as error:
        remedy = "cast it to integers or floats" if on_host else "copy it to the host"
        raise InvalidArgument(
            f"this {type(data).__name__} cannot be read through DLPack ({error}); {remedy}"
        ) from error


def as_table(data: Any, side: str) -> pa.Table:
    kind = type(data).__name__
    if not _is_arrow(data):
        raise TypeError(
            f"{side} is a {kind}, which has no Arrow PyCapsule interface{_remedy(data)}"
        )
    if _is(data, "pandas", "DataFrame"):
        return _pandas.table_of(data)
    if _is(data, "polars", "DataFrame"):
        return _polars.table_of(data)
    try:
        return _pandas.with_named_range(data if isinstance(data, pa.Table) else pa.table(data))
    except pa.ArrowInvalid as error:
        if "non-struct" not in str(error):
            raise
        raise InvalidArgument(f"{side} is a {kind}, not a table; use join_indices") from error


def as_column(data: Any) -> pa.ChunkedArray:
    """A table becomes a column of structs."""
    if not is_array(data):
        kind = type(data).__name__
        remedy = "" if isinstance(data, str) else _remedy(data)
        raise TypeError(f"keys must be Arrow, NumPy or DLPack arrays, not {kind}{remedy}")
    if _is(data, "pandas", "DataFrame"):
        data = pa.Table.from_pandas(data, preserve_index=False)  # or the index would be a key
    elif _is(data, "polars", "DataFrame"):
        data = _polars.table_of(data)
    elif _is(data, "polars", "Series"):
        return _polars.column_of(data)
    elif _needs_dlpack(data):
        data = _from_dlpack(data)
    if hasattr(data, "__arrow_c_stream__"):
        return pa.chunked_array(data)
    return pa.chunked_array([pa.array(data)])
