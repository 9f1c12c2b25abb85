"""Every type of Arrow, pandas and Polars, as a key and as a payload, through every kind of join."""

import io
import uuid
from datetime import date, time
from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import clrt
from samples import KEY_TYPES, KINDS, reference_pairs

LONG = "more than twelve bytes"
REQUIRED = pa.field("a", pa.int8(), nullable=False)
RECORD = pa.struct([REQUIRED])
PERIODS = pa.array(pd.period_range("1970", periods=2, freq="D"))

# Two values of each type that cannot be a key, and of some awkward arrays.
PAYLOADS = [
    pa.array([{"a": 1}, {"a": 2}], RECORD),
    pa.array([{"r": {"a": 1}, "s": LONG}, None], pa.struct({"r": RECORD, "s": pa.string_view()})),
    pa.array([[1], [2]], pa.list_(REQUIRED, 1)),
    pa.array([[{"a": 1}], [{"a": 2}]], pa.list_(RECORD, 1)),
    pa.array([[{"a": 1}], []], pa.list_(RECORD)),
    pa.ExtensionArray.from_storage(pa.opaque(RECORD, "r", "v"), pa.array([{"a": 1}] * 2, RECORD)),
    pa.array([[1], [2, 3]], pa.large_list_view(pa.int8())),
    pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(8).reshape(2, 2, 2)),
    pa.array(pd.interval_range(0, 2)),
    pa.nulls(2),
    pa.array([True, False]),
    pa.array(np.array([1, 2], np.float16)),
    pa.array([Decimal(1), Decimal(10**50)], pa.decimal256(60)),
    pa.array([(1, 2, 3), None], pa.month_day_nano_interval()),
    pa.array(["skipped", LONG, None])[1:],
    pa.array([b"\xff", LONG.encode()], pa.large_binary()),
    pa.array(["a", LONG], pa.string_view()),
    pa.array([LONG, None, LONG.upper()], pa.string_view())[1:],
    pa.array([b"a", LONG.encode()], pa.binary_view()),
    pa.array(["a", "b"]).dictionary_encode(),
    pa.array(["a", LONG], pa.string_view()).dictionary_encode(),
    pa.array([[1, None], []]),
    pa.array([[1], [2, 3]], pa.list_view(pa.int8())),
    pa.array([["a"], [LONG, None]], pa.large_list(pa.string_view())),
    pa.array([["a"], [LONG]], pa.list_(pa.string_view(), 1)),
    pa.array([{"s": ["a"]}, {"s": [LONG]}], pa.struct({"s": pa.list_(pa.string_view())})),
    pa.array([[("a", 1)], []], pa.map_(pa.string_view(), pa.int8())),
    pa.array([[("a", LONG)], [("b", None)]], pa.map_(pa.string(), pa.string_view())),
    pa.UnionArray.from_sparse(
        pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])]
    ),
    pa.UnionArray.from_dense(
        pa.array([0, 0], pa.int8()),
        pa.array([1, 0], pa.int32()),
        [pa.array(["a", LONG], pa.string_view())],
    ),
    pc.run_end_encode(pa.array(["a", "b"])),
    pa.array([uuid.UUID(int=n).bytes for n in (1, 2)], pa.uuid()),
    pa.ExtensionArray.from_storage(
        pa.json_(pa.string_view()), pa.array(["1", "[]"], pa.string_view())
    ),
]

# Three values of each type that can.
KEYS = [
    *(pa.array((values * 2)[:3], kind) for kind, values in KEY_TYPES.items()),
    *(
        pa.array([0, 1000, 2000], kind)
        for kind in (pa.time32("s"), pa.time32("ms"), pa.time64("ns"))
    ),
    *(pa.array([-1, 0, 2**40], pa.duration(unit)) for unit in ("s", "ms", "ns")),
    *(pa.array([b"", b"a", LONG.encode()], kind) for kind in (pa.large_binary(), pa.binary_view())),
    *(pa.array([-1, 0, 7], kind(5, 2)) for kind in (pa.decimal32, pa.decimal64)),
    pa.nulls(3),
    pa.array([-86_400_000, 0, 86_400_000], pa.date64()),
    pa.array([-1, 0, 1], pa.timestamp("ns", "Asia/Tokyo")),
    pa.array([-(10**70), 1, 2**128 + 1], pa.decimal256(76)),
    pa.array([2**62, 2**62 + 1, None]).dictionary_encode(),
    pa.array([uuid.UUID(int=n).bytes for n in range(3)], pa.uuid()),
    pa.array(["1", "[]", "{}"], pa.json_()),
    pa.array([0, 1, None], pa.bool8()),
    pa.array(pd.period_range("1970", periods=3, freq="M")),
    pa.array(pd.Categorical(pd.period_range("1970", periods=3, freq="D"))),
]


def rows_in_order(left, right, how):
    """The rows that an ordered join takes from each side."""
    pairs = [(*pair, None)[:2] for pair in reference_pairs(left, right, how)]
    pairs.sort(key=lambda pair: [np.inf if row is None else row for row in pair])
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def at(values, rows):
    return [None if row is None else values[row] for row in rows]


def assert_holds(column, source, rows):
    column.validate(full=True)
    assert column.type == source.type
    assert column.to_pylist() == at(source.to_pylist(), rows)


@pytest.mark.parametrize("payload", PAYLOADS + KEYS, ids=lambda array: str(array.type))
def test_an_arrow_payload(payload):
    whole, split = payload[:2], pa.chunked_array([payload[:1], payload[1:2]])
    for how, (a, b) in product(KINDS, [(whole, split), (split, whole)]):
        left, right = pa.table({"k": [1, 2], "a": a}), pa.table({"k": [3, 1], "b": b})
        result = clrt.join(left, right, "k", how=how, ordered=True)
        left_rows, right_rows = rows_in_order([1, 2], [3, 1], how)
        assert_holds(result["a"], whole, left_rows)
        if how not in ("semi", "anti"):
            assert_holds(result["b"], whole, right_rows)
            again = clrt.join(result, pa.table({"k": [1, 2, 3]}), "k", ordered=True)
            assert_holds(again["b"], whole, right_rows)
            assert_holds(clrt.join(left, right[:0], "k", how="left")["b"], whole, [None, None])
    assert clrt.join(right[:0], right[:0], "k")["b_right"].type == payload.type


@pytest.mark.parametrize("key", KEYS, ids=lambda array: str(array.type))
def test_an_arrow_key(key):
    values = key.to_pylist()
    for how in KINDS:
        left, right = pa.table({"k": key[:2]}), pa.table({"k": key[1:]})
        pairs = zip(*rows_in_order(values[:2], values[1:], how), strict=True)
        result = clrt.join(left, right, "k", how=how, ordered=True)
        assert_holds(result["k"], key, [b + 1 if a is None else a for a, b in pairs])


def test_any_other_arrow_key_is_refused_by_name():
    nested = [
        array for array in PAYLOADS if getattr(array.type, "storage_type", array.type).num_fields
    ]
    for key in [*nested, pa.array(np.ones(1, np.float16))]:
        with pytest.raises(clrt.InvalidArgument, match=r"column 'k' .* cannot be a key; cast it"):
            clrt.join(pa.table({"k": key}), pa.table({"k": key}), "k")


def test_a_null_struct_with_a_required_field_goes_to_parquet():
    right = pa.table({"k": [1], "p": pa.array([{"a": 5}], RECORD)})
    result = clrt.join(pa.table({"k": [1, 2]}), right, "k", how="left", ordered=True)
    pq.write_table(result, file := io.BytesIO())
    assert pq.read_table(file)["p"].to_pylist() == [{"a": 5}, None]


BIG = 2**53 + 1
DAYS = pd.date_range("2020", periods=3)
# Three values of each dtype that holds nulls.
SERIES = [
    *(pd.Series([1, 2, 3], dtype=f"{u}Int{bits}") for u in ("", "U") for bits in (8, 16, 32)),
    *(pd.Series([BIG, BIG + 1, None], dtype=d) for d in ("Int64", "UInt64", "int64[pyarrow]")),
    *(
        pd.Series([0.5, 1, None], dtype=d)
        for d in ("f4", "f8", "Float32", "Float64", "double[pyarrow]")
    ),
    *(pd.Series([True, False, None], dtype=d) for d in ("boolean", "bool[pyarrow]")),
    *(
        pd.Series(["a", LONG, None], dtype=d)
        for d in ("str", "string", "category", "large_string[pyarrow]")
    ),
    *(pd.Series(DAYS.as_unit(unit)) for unit in ("s", "ns")),
    pd.Series(DAYS.tz_localize("Asia/Tokyo")),
    pd.Series(DAYS.tz_localize("UTC"), dtype="timestamp[ms, tz=UTC][pyarrow]"),
    pd.Series(DAYS.date, dtype="date32[pyarrow]"),
    pd.Series(DAYS - DAYS[1]),
    pd.Series(DAYS.to_period()),
    pd.Series(pd.Categorical([3, 1, 2], [3, 2, 1], ordered=True)),
    pd.Series([date(2020, 1, 1), date(1900, 1, 1), None]),
    pd.Series([time(1), time(2), None]),
    pd.Series([Decimal("1.5"), Decimal("2.5"), None]),
    pd.Series([b"a", b"\xff", None]),
]


def values_of(series):
    return [None if pd.isna(value) else value for value in series.astype(object)]


@pytest.mark.parametrize("series", SERIES, ids=lambda series: str(series.dtype))
def test_a_pandas_column_comes_back_as_it_went_in(series):
    values = values_of(series)
    left, right = (
        pd.DataFrame({"k": part.array, "v": part.array}) for part in (series[:2], series[1:])
    )
    for how in KINDS:
        result = clrt.join(left, right, "k", how=how, ordered=True).to_pandas()
        left_rows, right_rows = rows_in_order(values[:2], values[1:], how)
        expected = {"v": at(values, left_rows), "v_right": at(values[1:], right_rows)}
        expected["k"] = [b if a is None else a for a, b in zip(*expected.values(), strict=True)]
        assert len(result.columns) == (2 if how in ("semi", "anti") else 3)
        for name in result.columns:
            assert result[name].dtype == series.dtype
            assert values_of(result[name]) == expected[name]


def test_numpy_integers_that_gain_a_null_are_not_rounded():
    right = pd.DataFrame({"k": [1], "big": [BIG], "small": [5]})
    result = clrt.join(
        pd.DataFrame({"k": [1, 2]}), right, "k", how="left", ordered=True
    ).to_pandas()
    assert result.dtypes.astype(str).tolist() == ["int64", "Int64", "float64"]
    assert values_of(result["big"]) == [BIG, None]


def test_dtypes_that_pandas_could_not_restore_are_left_to_pyarrow():
    kinds = {"l": pa.list_(pa.int8()), "d": pa.decimal128(3), "b": pa.binary(1)}
    columns = zip(kinds.items(), [[1], 2, b"3"], strict=True)
    frame = pd.DataFrame({name: pd.array([v], pd.ArrowDtype(kind)) for (name, kind), v in columns})
    table = pa.table(frame.assign(k=pd.array([4], "Int8")))
    table = table.set_column(3, "k", [["cast since"]])
    result = clrt.join(table, table.select(["k"]), "k").to_pandas()
    assert result.iloc[0].tolist() == [[1], 2, b"3", "cast since"]


@pytest.mark.parametrize("labels", [range(10, 40, 10), [10, 20, 30], [10, 20, 31]], ids=str)
def test_an_index_is_a_column_whatever_its_spacing(labels):
    keys = pa.table({"k": [1, 2, 3]})
    for name, column in (("id", "id"), (None, "__index_level_0__")):
        frame = pd.DataFrame({"k": [1, 2, 3]}, pd.Index(labels, name=name))
        for side in [frame, pa.table(frame)] if name else [frame]:
            result = clrt.join(side, keys, "k", ordered=True).to_pandas()
            assert result.to_dict("list") == {"k": [1, 2, 3], column: list(labels)}


def test_only_the_default_index_is_left_out():
    frame = pd.DataFrame({"k": [7, 8]})
    assert clrt.join(frame, frame, "k").column_names == ["k"]
    named = frame.rename_axis("row")
    assert clrt.join(named, named, "row", ordered=True)["row"].to_pylist() == [0, 1]
    levels = frame.assign(a=[1, 2], b=[3, 4]).set_index(["a", "b"])
    assert clrt.join(levels, frame, "k").column_names == ["k", "a", "b"]


@pytest.mark.parametrize("coded", [*product([False, True], repeat=2)], ids=str)
def test_periods_keep_their_length(coded):
    def frame(frequency, as_category):
        periods = pd.period_range("1970", periods=2, freq=frequency)
        return pd.DataFrame({"k": pd.Categorical(periods) if as_category else periods})

    result = clrt.join(frame("D", coded[0]), frame("D", coded[1]), "k", how="full", ordered=True)
    assert result["k"].to_pylist() == PERIODS.to_pylist()
    assert "pandas.period" in str(result["k"].type)
    with pytest.raises(clrt.InvalidArgument, match=r'pandas.period.*"D".* with .*period.*"M"'):
        clrt.join(frame("D", coded[0]), frame("M", coded[1]), "k")


def test_periods_against_integers_give_a_warning():
    with pytest.warns(UserWarning, match="'k' of type pandas.period is compared with int64"):
        assert len(clrt.join(pa.table({"k": [1]}), pa.table({"k": PERIODS}), "k")) == 1
    with pytest.warns(UserWarning, match="pandas.period") as caught:
        assert clrt.LookupTable(PERIODS).count([1]) == 1
    assert caught[0].filename == __file__


def test_the_key_of_two_polars_enums_has_the_members_of_both():
    left, right = (pl.DataFrame({"k": [*m]}, {"k": pl.Enum([*m])}) for m in ("ab", "cb"))
    result = pl.DataFrame(clrt.join(left, right, "k", how="full", ordered=True))
    assert result["k"].to_list() == ["a", "b", "c"]


WIDE = [
    pl.Series([-1, 2**100, 2**100 + 1, None], dtype=pl.Int128),
    pl.Series([-(2**127), -1, 2**100, 2**127 - 1], dtype=pl.Int128),
    pl.Series([5, 2**100, 2**127 - 1, 2**128 - 1], dtype=pl.UInt128),
    pl.Series([-1, 5, None, 7], dtype=pl.Int64),
]


@pytest.mark.parametrize("how", KINDS)
def test_integers_of_128_bits(how):
    for a, b in product(WIDE, repeat=2):
        left, right = pl.DataFrame({"k": a, "a": a}), pl.DataFrame({"k": b, "b": b})
        result = clrt.join(left, right, "k", how=how, ordered=True)
        result.validate(full=True)
        left_rows, right_rows = rows_in_order(a.to_list(), b.to_list(), how)
        expected = {"a": at(a, left_rows), "b": at(b, right_rows)}
        expected["k"] = [y if x is None else x for x, y in zip(*expected.values(), strict=True)]
        assert result.to_pydict() == {name: expected[name] for name in result.column_names}
        assert clrt.join_indices(a, b, how, ordered=True)[0].to_pylist() == left_rows


def test_integers_of_128_bits_go_back_to_polars():
    frame = pl.DataFrame({"k": WIDE[0]}).with_columns(
        inside=pl.struct(pl.concat_list("k")), member=pl.lit("a", pl.Enum(["a", "b"]))
    )
    result = pl.DataFrame(clrt.join(frame, frame, "k", how="semi", nulls_equal=True, ordered=True))
    assert result.schema["member"] == frame.schema["member"]
    assert result.cast(frame.schema).equals(frame)
    too_wide = pl.DataFrame({"k": [1], "inside": WIDE[1].implode()})
    with pytest.raises(clrt.InvalidArgument, match=r"'inside' \(List\(Int128\)\).*39 digits"):
        clrt.join(too_wide, frame, "k")
