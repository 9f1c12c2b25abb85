"""The columns of clrt.join: their names, their types and their values."""

from collections import UserList
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import clrt


def test_chunks_whose_dictionaries_together_outgrow_their_indices():
    kind = pa.dictionary(pa.int8(), pa.string())
    words = [str(n) for n in range(300)]
    column = pa.chunked_array([pa.array(words[n : n + 100], kind) for n in (0, 100, 200)])
    table = pa.table({"k": range(300), "p": column})
    result = clrt.join(pa.table({"k": range(299, -1, -1)}), table, "k", ordered=True)
    assert result["p"].type == kind
    assert result["p"].to_pylist() == words[::-1]


def test_more_rows_than_a_chunk_or_a_run_end_holds():
    keys = np.random.default_rng(2).integers(0, 1000, 1_200_000)
    runs = pc.run_end_encode(pa.array(range(1000)), pa.int16())
    right = pa.table({"k": range(1000), "square": np.arange(1000) ** 2, "runs": runs})
    result = clrt.join(pa.table({"k": keys}), right, "k", ordered=True)
    assert np.array_equal(result["k"], keys)
    assert np.array_equal(result["square"], keys**2)
    assert np.array_equal(pc.run_end_decode(result["runs"]), keys)


def test_names():
    left = pa.table({"v": [1], "id": [7], "Note": [2], "v_right": [3]})
    right = pa.table({"id": [7], "v": [4], "note": [5], "own": [6]})
    names = ["v", "id", "Note", "v_right"]
    payload = ["v_right_right", "note_right", "own"]
    assert clrt.join(left, right, on="id").to_pylist() == [
        dict(zip(names + payload, [1, 7, 2, 3, 4, 5, 6], strict=True))
    ]
    apart = clrt.join(left, right, left_on="id", right_on="id")
    assert apart.column_names == [*names, "id_right", *payload]
    assert clrt.join(left, right, on="id", how="semi") == left


def test_fields_keep_their_metadata_and_admit_the_nulls_that_they_gain():
    key = pa.field("k", pa.int8(), nullable=False)
    fields = [pa.field(name, pa.int8(), False, {"unit": name}) for name in "ab"]
    left, right = (pa.table([[1], [2]], schema=pa.schema([key, field])) for field in fields)
    result = clrt.join(left, right, "k", how="left")
    expected = pa.schema([key, fields[0], fields[1].with_nullable(True)])
    assert result.schema.equals(expected, check_metadata=True)


@pytest.mark.parametrize(
    ("left", "right", "common"),
    [
        (pa.array([1, -1], pa.int8()), pa.array([1, 300], pa.uint16()), pa.int32()),
        (pa.array([1, -1]), pa.array([1, 2**64 - 1], pa.uint64()), pa.decimal128(20)),
        (
            pa.array([1, 2**63 - 1]),
            pa.array([Decimal("1.0"), Decimal("0.5")]),
            pa.decimal128(21, 1),
        ),
        (pa.array(["a", "b"]).dictionary_encode(), pa.array(["a", "c"]), pa.string()),
        (pa.array(["a", "b"]), pa.array(["a", "c"], pa.string_view()), pa.large_string()),
        (
            pa.array([1, 2], pa.timestamp("s", "UTC")),
            pa.array([1000, 1001], pa.timestamp("ms", "+01:00")),
            pa.timestamp("ms", "UTC"),
        ),
    ],
)
def test_the_key_of_a_full_join_holds_both_sides(left, right, common):
    result = clrt.join(pa.table({"k": left}), pa.table({"k": right}), "k", how="full", ordered=True)
    assert result["k"].type == common
    assert result["k"].to_pylist() == [*left.to_pylist(), right[1].as_py()]


def test_a_date_equals_its_midnight():
    days = pa.table({"k": [date(2020, 1, 1), date(2020, 1, 2)]})
    moments = pa.table({"k": [datetime(2020, 1, 1), datetime(2020, 1, 2, 12)]})
    result = clrt.join(days, moments, "k", how="full", ordered=True)
    assert [moment.timetuple()[2:4] for moment in result["k"].to_pylist()] == [
        (1, 0),
        (2, 0),
        (2, 12),
    ]


def test_a_stream_may_be_both_sides():
    stream = pa.table({"k": [1, 1, 2]}).to_reader(max_chunksize=1)
    assert sorted(clrt.join(stream, stream, "k")["k"].to_pylist()) == [1, 1, 1, 1, 2]


TABLE = pa.table([[2**60 + 1], [0.5], ["a"], [1], [1]], names=["n", "f", "s", "twice", "twice"])


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({}, ValueError, "either on, or both"),
        ({"on": "n", "left_on": "n"}, ValueError, "either on, or both"),
        ({"on": []}, ValueError, "at least one column"),
        ({"left_on": ["n", "s"], "right_on": "n"}, ValueError, "left_on has 2 names"),
        ({"on": "N"}, KeyError, r"left has no column 'N', only \['n', 'f'"),
        ({"on": "twice"}, ValueError, "more than one column named 'twice'"),
        (
            {"left_on": "n", "right_on": "s"},
            ValueError,
            r"'n' \(int64\) with column 's' \(string\)",
        ),
        ({"right": "right.parquet", "on": "n"}, TypeError, "right is a str.*read it first"),
        ({"left": pl.LazyFrame({"n": [1]}), "on": "n"}, TypeError, r"LazyFrame.*collect\(\)"),
        ({"left": {"n": [1]}, "on": "n"}, TypeError, "dict.*pyarrow.table"),
        ({"left": TABLE["n"], "on": "n"}, ValueError, "left is a ChunkedArray.*join_indices"),
        ({"on": pl.col("n")}, KeyError, "name, not as.*col"),
        (
            {"right": pa.table({"n": [0.5]}), "on": "n", "how": "full"},
            ValueError,
            "no type holds key 'n' of both sides",
        ),
    ],
)
def test_errors_name_their_cause(arguments, kind, message):
    with pytest.raises(kind, match=message):
        clrt.join(**{"left": TABLE, "right": TABLE, **arguments})


def small_dictionary(first):
    values = pa.array(range(first, first + 100))
    return pa.DictionaryArray.from_arrays(pa.array(range(100), pa.int8()), values)


def runs_in_a_struct(value):
    return pa.StructArray.from_arrays([pc.run_end_encode(pa.array([0, value, value]))], ["a"])


@pytest.mark.parametrize(
    "chunks",
    [
        [pa.array([text, None]).dictionary_encode(null_encoding="encode") for text in "ab"],
        [pa.StructArray.from_arrays([small_dictionary(first)], ["a"]) for first in (0, 100)],
        [pa.DictionaryArray.from_arrays([0, 0], [[value]]) for value in (1, 2)],
        [runs_in_a_struct(value).slice(1) for value in (1, 2)],
    ],
)
def test_chunks_that_pyarrow_cannot_combine(chunks):
    payload = pa.chunked_array(chunks)
    right = pa.table({"k": range(len(payload)), "v": payload})
    last = len(payload) - 1
    joined = clrt.join(pa.table({"k": [last, -1, 0]}), right, on="k", how="left", ordered=True)
    assert joined["v"].type == payload.type
    assert joined["v"].to_pylist() == [payload[last].as_py(), None, payload[0].as_py()]


def test_key_names_may_be_any_sequence():
    table = pa.table({"a": [1, 1], "b": [1, 2]})
    for on in (UserList("ab"), pd.Index(["a", "b"]), np.array(["a", "b"]), {"a": 1, "b": 2}.keys()):
        assert clrt.join(table, table, on=on, ordered=True) == table


def test_an_outer_join_is_a_full_one():
    left, right = pa.table({"k": [1, 2]}), pa.table({"k": [2, 3]})
    assert clrt.join(left, right, "k", how="outer", ordered=True)["k"].to_pylist() == [1, 2, 3]
    assert clrt.LookupTable(right).count(left, "outer") == 3


def test_a_name_that_repeats_is_numbered():
    table = pa.table([[n] for n in range(3001)], names=["k"] + ["c"] * 3000)
    result = clrt.join(table, table, "k")
    suffixes = ["_right" * n for n in range(1, 5)] + [f"_right_{n}" for n in range(5, 3001)]
    assert result.column_names == table.column_names + [f"c{suffix}" for suffix in suffixes]
    assert [column[0].as_py() for column in result.columns] == [*range(3001), *range(1, 3001)]
