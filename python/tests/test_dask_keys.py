"""clrt.dask.merge against a local join, for every pair of key types."""

import random
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import combinations_with_replacement

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import clrt
import clrt.dask
from clrt.dask._result import Merge, _both, as_arrow
from clrt.dask._tasks import HASH, join_partitions, with_hashes

BIG = 1_800_000_000_000_000_101
SMALL = list(range(12))
DAYS = [datetime(1969, 12, 25) + timedelta(days=n) for n in range(12)]
INSTANTS = [day.replace(tzinfo=UTC) for day in DAYS]
SPANS = [timedelta(seconds=n - 3) for n in range(12)]
TIMES = [time(n) for n in range(12)]
WORDS = ["", "é", "more than twelve bytes", *"abcdefghi"]
BYTES = [word.encode() for word in WORDS]
UNITS = ["s", "ms", "us", "ns"]


def series(values, *dtypes):
    """The values, and a null where the dtype has one, in each dtype. Arrow's types stay Arrow's."""
    for dtype in dtypes:
        if isinstance(dtype, pa.DataType):
            plain = dtype.value_type if pa.types.is_dictionary(dtype) else dtype
            array = pa.array([*values, None], plain)
            yield pd.Series(
                pd.arrays.ArrowExtensionArray(
                    array if plain == dtype else array.dictionary_encode()
                )
            )
        elif dtype == "category":
            yield pd.Series(pd.Categorical([*values, None], values))
        else:
            nulls = [] if str(dtype).startswith(("int", "uint")) or dtype == "bool" else [None]
            yield pd.Series([*values, *nulls], dtype=dtype)


def coded(kind):
    return pa.dictionary(pa.int32(), kind)


INTEGERS = [
    *series([-1, *SMALL], "int8", "int32", "Int16"),
    *series(SMALL, "uint8", "UInt32"),
    *series([-1, BIG, BIG + 2, 2**62, *SMALL], "int64", "Int64", "category", object),
    *series([-1, BIG, BIG + 2, 2**62, *SMALL], pa.int64(), coded(pa.int64())),
    *series([BIG, BIG + 1, 2**63, 2**64 - 1, *SMALL], "uint64", "UInt64", pa.uint64()),
]
FLOATS = [
    *series([-0.0, 0.5, 2.0**62, 2.0**63, np.inf, *SMALL[1:]], "f4", "f8", "Float64", pa.float64())
]
DECIMALS = [
    *series([Decimal("0.5"), *map(Decimal, SMALL)], pa.decimal128(9, 2), object),
    *series([BIG, 2**100, -1, *SMALL], pa.decimal128(38, 4)),
]
FAMILIES = {
    "integers and floats": INTEGERS + FLOATS,
    "integers and decimals": INTEGERS + DECIMALS,
    "integers and decimal256": [*INTEGERS, *series([-1, BIG, 2**200, *SMALL], pa.decimal256(76))],
    "booleans": [*series([False, True], "bool", "boolean", object, "category", pa.bool_())],
    "dates and local times": [
        *series(DAYS, *(f"M8[{unit}]" for unit in UNITS), "category", pa.timestamp("ms")),
        *series([*DAYS, datetime(2000, 1, 1, 0, 0, 0, 1)], "M8[us]", coded(pa.timestamp("ns"))),
        *series([*map(datetime.date, DAYS), date(2000, 1, 1)], object, pa.date32(), pa.date64()),
    ],
    "instants": [
        *series(INSTANTS, "datetime64[s, UTC]", "datetime64[ns, Asia/Tokyo]", "category"),
        *series(INSTANTS, pa.timestamp("us", "UTC"), pa.timestamp("us", "America/New_York")),
        *series(INSTANTS, pa.timestamp("ms", "+01:00"), coded(pa.timestamp("s", "UTC"))),
    ],
    "durations": [*series(SPANS, "m8[s]", "m8[ns]", "category", pa.duration("ms"))],
    "times": [*series(TIMES, object, pa.time32("s"), pa.time32("ms"), pa.time64("ns"))],
    "periods": [*series(list(pd.period_range("1970", periods=12)), "period[D]", "category")],
    "strings and binaries": [
        *series(WORDS, "str", "string[python]", object, "category"),
        *series(WORDS, pa.string(), pa.large_string(), coded(pa.string())),
        *series(BYTES, object, pa.binary(), pa.large_binary()),
    ],
}


def types_of(family):
    """Each pair of types once, in either order."""
    rng = random.Random(family)
    return [
        rng.sample(pair, 2)
        for pair in combinations_with_replacement(FAMILIES[family], 2)
        if "decimal" not in family or {*map(id, pair)} - {*map(id, INTEGERS)}  # as in the first
    ]


def sides_of(pair, rng):
    """They repeat some of the values, and lack others."""
    return [
        pd.DataFrame({"k": key.take(rng.choices(range(len(key)), k=30)).array, row: range(30)})
        for key, row in zip(pair, "ab", strict=True)
    ]


def plain(value):
    """Equal keys of different types become equal objects. Python compares numbers exactly."""
    if pd.isna(value):
        return None
    if type(value) is date:
        return pd.Timestamp(value)
    if isinstance(value, str):
        return value.encode()
    return value.item() if isinstance(value, np.number) else value


def keys_of(column):
    return list(map(plain, column.array))


def assert_as_local(result, left, right, how):
    rows = clrt.join_indices(left[["k"]], right[["k"]], how, nulls_equal=True)
    left_keys, right_keys = keys_of(left.k), keys_of(right.k)
    expected = Counter(
        (right_keys[b] if a is None else left_keys[a], a, b)
        for a, b in zip(*(side.to_pylist() for side in rows), strict=True)
    )
    found = Counter(zip(*(keys_of(result[name]) for name in "kab"), strict=True))
    assert found == expected, f"{left.k.dtype} against {right.k.dtype}, {how}"


@pytest.mark.parametrize("family", FAMILIES)
def test_every_pair_meets_in_one_partition_and_keeps_its_keys(family):
    """These two steps of a merge are all that depends on both types."""
    frames = {id(key): pd.DataFrame({"k": key}) for key in FAMILIES[family]}
    hashes = {key: with_hashes(frame, ["k"])[HASH].to_numpy() for key, frame in frames.items()}
    tables = {key: pa.table({"k": as_arrow(frame.k)}) for key, frame in frames.items()}
    for left, right in types_of(family):
        a, b = id(left), id(right)
        rows = clrt.join_indices(tables[a], tables[b], nulls_equal=True)
        names = f"{left.dtype} against {right.dtype}"
        assert len(rows[0]) >= 2, names
        assert np.array_equal(hashes[a][rows[0]], hashes[b][rows[1]]), names
        assert keys_of(_both(frames[a].k, frames[b].k)) == keys_of(left) + keys_of(right), names


@pytest.mark.parametrize("family", FAMILIES)
def test_the_tasks_give_the_local_join(family, thorough):
    """Without Dask, which takes far longer to plan a merge than these do to run."""
    rng = random.Random(family)
    for pair in types_of(family)[:: 1 if thorough else 16]:
        left, right = sides_of(pair, rng)
        merge = Merge("full", left[:0], right[:0], ["k"], ["k"], ("_x", "_y"))
        hashed = [with_hashes(side, ["k"]) for side in (left, right)]
        parts = [join_partitions(*(s[s[HASH] % 2 == n] for s in hashed), merge) for n in (0, 1)]
        assert_as_local(pd.concat(parts), left, right, "full")


def test_hashes_spread_the_keys():
    for keys in (np.arange(4000) * 1024, np.arange(4000) / 8, np.arange(4000).astype(str)):
        hashes = with_hashes(pd.DataFrame({"k": keys}), ["k"])[HASH]
        assert hashes.is_unique
        assert (hashes % 4).value_counts().between(850, 1150).all()


@pytest.fixture
def in_this_thread():
    with dask.config.set({"scheduler": "sync", "dataframe.convert-string": False}):
        yield


def merged(left, right, **arguments):
    sides = dd.from_pandas(left, npartitions=3), dd.from_pandas(right, npartitions=2)
    return clrt.dask.merge(*sides, **arguments).compute()


@pytest.mark.usefixtures("in_this_thread")
@pytest.mark.parametrize("family", FAMILIES)
def test_dask_gives_the_local_join_of_some_pairs(family, thorough):
    rng = random.Random(family)
    hows = ["inner", "left", "right", "outer"]
    for how in hows if thorough else [hows[[*FAMILIES].index(family) % 4]]:
        left, right = sides_of(rng.choice(types_of(family)), rng)
        result = merged(left, right, on="k", how=how, broadcast=rng.random() < 0.3)
        assert_as_local(result, left, right, how)


@pytest.mark.usefixtures("in_this_thread")
def test_the_same_instants_in_two_zones():
    left, right = (
        pd.DataFrame({"k": pd.array(pa.array(range(90), kind), pd.ArrowDtype(kind))})
        for kind in (pa.timestamp("s", "UTC"), pa.timestamp("s", "America/New_York"))
    )
    assert len(merged(left, right, on="k")) == 90


@pytest.mark.usefixtures("in_this_thread")
def test_no_integer_passes_through_a_float():
    left = pd.DataFrame({"k": [BIG, BIG + 1, 5]})
    right = pd.DataFrame({"k": np.array([BIG + 1, BIG + 2, 7], np.uint64)})
    assert sorted(merged(left, right, on="k", how="outer").k) == [5, 7, BIG, BIG + 1, BIG + 2]
    apart = merged(left, right.rename(columns={"k": "j"}), left_on="k", right_on="j", how="outer")
    assert set(zip(keys_of(apart.k), keys_of(apart.j), strict=True)) == {
        (BIG, None), (BIG + 1, BIG + 1), (5, None), (None, BIG + 2), (None, 7)
    }  # fmt: skip
