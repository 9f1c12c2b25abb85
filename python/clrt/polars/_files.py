"""Scans of Parquet and CSV files, which Polars reads.

Its interface cannot run one step of a plan. So the scan is made again from its options, with the
columns, the slice and the filters that were pushed down to it.
"""

import json
from datetime import time, timedelta
from functools import reduce
from typing import Any

import polars as pl

from clrt.polars._functions import COMPARISONS, LOGIC
from clrt.polars._numbers import STRICT, WRAPPING
from clrt.polars._plan import Refusal, Step, Term

_UNSET = (
    *("column_mapping", "default_values", "deletion_files", "include_file_paths"),
    *("row_count", "table_statistics"),
)
_USUAL_CASTS = {
    "null_upcast": True,
    "missing_struct_fields": "raise",
    "extra_struct_fields": "raise",
}


def scan(step: Step) -> pl.LazyFrame:
    """With its slice. It has the step's columns, among others."""
    kind, options, *_ = step.view.scan_type
    if kind not in ("parquet", "csv"):
        raise Refusal(f"a scan of {kind}")
    shared = step.view.file_options
    unusual = [name for name in _UNSET if getattr(shared, name) is not None]
    if {name: value for name, value in shared.cast_columns_policy.items() if value} != _USUAL_CASTS:
        unusual.append("cast_options")
    if any("://" in path for path in step.view.paths):
        unusual.append("a source that is no local file")
    if not step.view.paths:
        unusual.append("no file to read")
    if unusual:
        raise Refusal(f"a scan with {unusual[0]}")

    index_name, index_offset = shared.row_index or (None, 0)
    read, own = (pl.scan_csv, _of_csv) if kind == "csv" else (pl.scan_parquet, _of_parquet)
    frame = read(
        step.view.paths,
        glob=False,
        row_index_name=index_name,
        row_index_offset=index_offset,
        missing_columns=shared.missing_columns_policy,
        extra_columns=shared.extra_columns_policy,
        **own(step, json.loads(options)),
    )
    try:
        found = frame.collect_schema()
    except pl.exceptions.PolarsError as error:
        raise Refusal(f"a scan that cannot be made again ({error})") from None
    if any(found.get(name) != dtype for name, dtype in step.schema.items()):
        raise Refusal("a scan that has other columns when it is made again")
    return frame if shared.n_rows is None else frame.slice(*shared.n_rows)


def _of_parquet(step: Step, options: dict[str, Any]) -> dict[str, Any]:
    if options["schema"] is not None or options["decryption"] is not None:
        raise Refusal("a scan of Parquet with a schema, or with decryption")
    hive = step.view.file_options.hive_options
    return {
        "use_statistics": options["use_statistics"],
        "low_memory": options["low_memory"],
        "hive_partitioning": hive is not None and _reads_partitions(step, hive["hive_start_idx"]),
        "try_parse_hive_dates": hive is None or hive["try_parse_dates"],
    }


def _reads_partitions(step: Step, start: int) -> bool:
    """Polars finds them from byte `start` of a path, but in a list of files from the first."""
    paths = [path.encode() for path in step.view.paths]
    if b"=" not in paths[0][:start]:
        return True
    if any(b"=" in path[start:] for path in paths):
        raise Refusal("a scan of partitions, in a folder that is named like one")
    return False


def _of_csv(step: Step, options: dict[str, Any]) -> dict[str, Any]:
    """The types of the columns that are read are known. The others do not matter."""
    parsing = options["parse_options"]
    index = step.view.file_options.row_index
    types = {name: dtype for name, dtype in step.schema.items() if not index or name != index[0]}
    ((_, comment),) = (parsing["comment_prefix"] or {"": None}).items()
    ((form, nulls),) = (parsing["null_values"] or {"": None}).items()
    same = ("has_header", "skip_rows", "skip_lines", "skip_rows_after_header", "ignore_errors")
    given = options["schema"]
    return {
        **{name: options[name] for name in (*same, "raise_if_empty", "low_memory")},
        **{name: parsing[name] for name in ("truncate_ragged_lines", "decimal_comma")},
        "separator": chr(parsing["separator"]),
        "eol_char": chr(parsing["eol_char"]),
        "quote_char": parsing["quote_char"] and chr(parsing["quote_char"]),
        "comment_prefix": chr(comment) if isinstance(comment, int) else comment,
        "null_values": dict(nulls) if form == "Named" else nulls,
        "empty_string_is_null": parsing["missing_is_null"],
        "encoding": "utf8" if parsing["encoding"] == "Utf8" else "utf8-lossy",
        "new_columns": options["column_names_overwrite"],
        "infer_schema": False,
        "schema": given and {name: types.get(name, pl.String) for name in given["fields"]},
        "schema_overrides": None if given else types,
    }


def pushed_down(term: Term) -> Any:
    """A condition as Polars' expression, if it is of a kind that lets a reader skip rows."""
    operands = [pushed_down(operand) for operand in term.operands]
    if term.op == "Column" and term.options[0][:1] not in ("^", "*"):  # which would be a pattern
        return pl.col(term.options[0])
    if term.op == "Literal":
        value = term.options[0]
        items = value if isinstance(value, tuple) else (value,)
        if any(isinstance(item, time | timedelta) for item in items):  # which lack nanoseconds
            return None
        return pl.lit(list(value) if isinstance(value, tuple) else value, term.dtype)
    if not operands or any(operand is None for operand in operands):
        return None
    first = operands[0]
    if term.op in COMPARISONS or term.op in LOGIC:
        return reduce({**COMPARISONS, **LOGIC}[term.op], operands)
    match term.op:
        case "IsBetween":
            return first.is_between(*operands[1:], closed=term.options[0])
        case "IsIn":
            return first.is_in(operands[1], nulls_equal=term.options[0])
        case "IsNull" | "IsNotNull":
            return first.is_null() if term.op == "IsNull" else first.is_not_null()
        case "Not":
            return ~first
        case "Cast":
            mode = term.options[0]
            return first.cast(term.dtype, strict=mode == STRICT, wrap_numerical=mode == WRAPPING)
    return None
