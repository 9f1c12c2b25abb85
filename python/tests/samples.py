"""Seeded tables, and a join in plain Python."""

import random
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise

import pyarrow as pa

KINDS = ["inner", "left", "right", "full", "semi", "anti"]

WORDS = ["", "a", "A", "a ", "é", "twelve bytes", "thirteen bytes", "thirteen byteS", "x" * 300]
MOMENTS = [datetime(1969, 12, 31, 23, 59, 59) + timedelta(seconds=n * n) for n in range(20)]


def integers(bits, signed):
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if signed else (0, 2**bits - 1)
    return [low, high, high - 1, *range(-5 if signed else 1, 15)]


# Each type of key, with the values that its columns are drawn from.
KEY_TYPES = {
    **{pa.type_for_alias(f"int{bits}"): integers(bits, True) for bits in (8, 16, 32, 64)},
    **{pa.type_for_alias(f"uint{bits}"): integers(bits, False) for bits in (8, 16, 32, 64)},
    pa.float32(): [0.0, 1.0, 0.5, -7.0, 2.0**31, float("inf")],
    pa.float64(): [0.0, 1.0, 0.5, 0.1, -7.0, 2.0**63, 1e300, float("inf")],
    pa.bool_(): [False, True],
    pa.string(): WORDS,
    pa.large_string(): WORDS,
    pa.string_view(): WORDS,
    pa.dictionary(pa.int8(), pa.string()): WORDS,
    pa.binary(): [b"", b"\0", b"\0\0", b"\xff", b"abc"],
    pa.binary(3): [b"abc", b"abd", b"\0\0\0"],
    pa.date32(): [date(1970, 1, 1) + timedelta(days=n) for n in range(-5, 15)],
    pa.timestamp("s"): MOMENTS,
    pa.timestamp("us"): [*MOMENTS, datetime(1970, 1, 1, 0, 0, 0, 1)],
    pa.timestamp("ms", "UTC"): [moment.replace(tzinfo=UTC) for moment in MOMENTS],
    pa.time64("us"): [time(n, n) for n in range(20)],
    pa.duration("us"): [timedelta(seconds=n, microseconds=n % 2) for n in range(-5, 15)],
    pa.decimal128(9, 2): [Decimal(n) / 4 for n in range(-10, 10)],
    pa.decimal128(38, 4): [Decimal(n) / 2 + n % 3 * 2**64 for n in range(-10, 10)],
}


def random_column(rng, kind, size, values=None):
    """Sliced chunks, with nulls, repeats, and some values left out."""
    values = KEY_TYPES[kind] if values is None else values
    pool = [None, *rng.sample(values, len(values) * 3 // 4 + 1)]
    cuts = [0, *sorted(rng.choices(range(size + 1), k=rng.randrange(3))), size]
    chunks = []
    for first, last in pairwise(cuts):
        skipped = rng.randrange(10)
        chunks.append(pa.array(rng.choices(pool, k=skipped + last - first), kind)[skipped:])
    return pa.chunked_array(chunks, kind)


def random_tables(seed, left_types, right_types=None):
    """Two tables with the keys k0, k1, ... and the row numbers a and b."""
    rng = random.Random(seed)
    tables = []
    for types, payload in ((left_types, "a"), (right_types or left_types, "b")):
        size = rng.randrange(5, 60)
        keys = {f"k{i}": random_column(rng, kind, size) for i, kind in enumerate(types)}
        tables.append(pa.table({**keys, payload: range(size)}))
    return tables


def bag(*columns):
    """The rows of these Arrow columns, in no order."""
    return Counter(zip(*(column.to_pylist() for column in columns), strict=True))


def pairs_of(rows, how):
    return bag(rows[0]) if how in ("semi", "anti") else bag(*rows)


def reference_pairs(left, right, how, nulls_equal=False):
    """Joins two lists of Python values, which compare exactly whatever their types."""
    table = defaultdict(list)
    for row, key in enumerate(right):
        if key is not None or nulls_equal:
            table[key].append(row)
    if how in ("semi", "anti"):
        return Counter((row,) for row, key in enumerate(left) if (key in table) == (how == "semi"))
    unmatched = [None] if how in ("left", "full") else []
    pairs = [(row, other) for row, key in enumerate(left) for other in table.get(key, unmatched)]
    if how in ("right", "full"):
        pairs += [(None, row) for row in set(range(len(right))) - {other for _, other in pairs}]
    return Counter(pairs)
