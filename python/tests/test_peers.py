"""clrt.join against DuckDB and Polars, and on their own tables."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import clrt
from samples import KEY_TYPES, KINDS, bag, random_tables

COMPOSITE = [
    [pa.int8(), pa.bool_()],
    [pa.int64(), pa.string()],
    [pa.bool_(), pa.string_view(), pa.decimal128(9, 2)],
]


DUCKDB = duckdb.connect(config={"threads": 1})


def duckdb_join(left, right, conditions, how, columns="*"):
    DUCKDB.register("l", left).register("r", right)
    return pa.table(
        DUCKDB.sql(f"SELECT {columns} FROM l {how} JOIN r ON {' AND '.join(conditions)}")
    )


@pytest.mark.parametrize("types", [[kind] for kind in KEY_TYPES] + COMPOSITE, ids=str)
def test_random_tables(types):
    on = [f"k{i}" for i in range(len(types))]
    for how in KINDS:
        payload = ["a"] if how in ("semi", "anti") else ["a", "b"]
        for nulls_equal in (False, True):
            left, right = random_tables(f"{types} {how} {nulls_equal}", types)
            result = clrt.join(left, right, on, how=how, nulls_equal=nulls_equal)
            assert result.schema.types[: len(on)] == types

            equals = "IS NOT DISTINCT FROM" if nulls_equal else "="
            conditions = [f"l.{key} {equals} r.{key}" for key in on]
            expected = duckdb_join(left, right, conditions, how, ", ".join(payload))
            assert bag(*result.select(payload).columns) == bag(*expected.columns)

            frames = pl.DataFrame(left), pl.DataFrame(right)
            expected = frames[0].join(frames[1], on, how, nulls_equal=nulls_equal, coalesce=True)
            assert bag(*result.columns) == bag(*expected[on + payload].to_arrow().columns)


def test_each_library_is_an_input():
    data = {"k": ["a", None, "more than twelve bytes"], "v": [1, 2, 3]}
    sources = [
        lambda: pa.record_batch(data),
        lambda: pl.DataFrame(data),
        lambda: pl.DataFrame(data, {"k": pl.Categorical, "v": pl.Int8}),
        lambda: pd.DataFrame(data),
        lambda: pd.DataFrame(data).astype({"k": "category"}),
        lambda: DUCKDB.cursor().from_arrow(pa.table(data)),
    ]
    for left in sources:
        for right in sources:
            result = clrt.join(left(), right(), "k", how="full")
            assert bag(*result.columns) == {
                ("a", 1, 1): 1,
                (data["k"][2], 3, 3): 1,
                (None, 2, None): 1,
                (None, None, 2): 1,
            }
    assert bag(*clrt.join_indices(pl.Series([4, 5]), pd.Series([5, 6]))) == {(1, 0): 1}


@pytest.fixture(scope="module")
def tpch(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tpch")
    tool = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([tool, "parquet", "-s", "0.01", "--output-dir", directory], check=True)
    return {path.stem: pq.read_table(path) for path in directory.iterdir()}


@pytest.mark.parametrize(
    ("left", "right", "keys", "how"),
    [
        ("lineitem", "orders", {"l_orderkey": "o_orderkey"}, "inner"),
        ("lineitem", "partsupp", {"l_partkey": "ps_partkey", "l_suppkey": "ps_suppkey"}, "inner"),
        ("customer", "orders", {"c_custkey": "o_custkey"}, "left"),
        ("customer", "orders", {"c_custkey": "o_custkey"}, "anti"),
        ("orders", "lineitem", {"o_orderkey": "l_orderkey", "o_orderdate": "l_shipdate"}, "anti"),
        ("orders", "lineitem", {"o_orderdate": "l_receiptdate"}, "semi"),
        ("supplier", "customer", {"s_acctbal": "c_acctbal"}, "full"),
        ("part", "partsupp", {"p_partkey": "ps_partkey"}, "right"),
    ],
)
def test_tpch(tpch, left, right, keys, how):
    left, right = tpch[left], tpch[right]
    sides = {"left_on": list(keys), "right_on": list(keys.values()), "how": how}
    result = pl.DataFrame(clrt.join(left, right, **sides))
    assert len(result) > 0
    from_duckdb = duckdb_join(left, right, [f"{a} = {b}" for a, b in keys.items()], how)
    from_polars = pl.DataFrame(left).join(pl.DataFrame(right), **sides, coalesce=False)
    for expected in (pl.DataFrame(from_duckdb), from_polars):
        assert result.sort(pl.all()).equals(expected.sort(pl.all()))
