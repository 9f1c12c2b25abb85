"""join_indices and LookupTable, against a join in plain Python."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import clrt
from samples import KEY_TYPES, KINDS, bag, pairs_of, random_column, reference_pairs

NUMBERS = [kind for kind in KEY_TYPES if pa.types.is_integer(kind)]
COMPARABLE = {
    "integers and floats": [*NUMBERS, pa.float32(), pa.float64(), pa.null()],
    "integers and decimals": [pa.int8(), pa.uint64(), pa.decimal128(9, 2), pa.decimal128(38, 4)],
    "strings": [kind for kind in KEY_TYPES if "string" in str(kind)] + [pa.null()],
    "binaries": [pa.binary(), pa.binary(3)],
    "timestamps": [pa.timestamp("s"), pa.timestamp("us")],
}


@pytest.mark.parametrize("nulls_equal", [False, True])
@pytest.mark.parametrize("family", COMPARABLE)
def test_different_types_compare_by_value(family, nulls_equal):
    rng = random.Random(family)
    for kinds in permutations(COMPARABLE[family], 2):
        left, right = (
            random_column(rng, kind, rng.randrange(20, 60), KEY_TYPES.get(kind, [None]))
            for kind in kinds
        )
        expected = reference_pairs(left.to_pylist(), right.to_pylist(), "full", nulls_equal)
        assert bag(*clrt.join_indices(left, right, "full", nulls_equal=nulls_equal)) == expected
        assert (
            bag(*clrt.LookupTable(right, nulls_equal=nulls_equal).probe(left, "full")) == expected
        )


@pytest.mark.parametrize("how", KINDS)
def test_empty_sides(how):
    for left, right in (([], []), ([], [1, 2]), ([1, 2], [])):
        rows = clrt.join_indices(pa.array(left, pa.int32()), pa.array(right, pa.int32()), how)
        assert pairs_of(rows, how) == reference_pairs(left, right, how)


@pytest.mark.parametrize("memory_budget", [None, 16 << 20])
def test_millions_of_numpy_rows(memory_budget):
    rng = np.random.default_rng(1)
    right = rng.permutation(1_000_000).astype(np.int32) * 3
    left = rng.integers(0, 3_000_000, 3_000_000, np.int32)
    context = memory_budget and clrt.Context(memory_budget=memory_budget)
    left_rows, right_rows = clrt.join_indices(left, right, context=context)
    assert np.array_equal(left[left_rows], right[right_rows])
    assert np.array_equal(np.sort(left_rows), np.flatnonzero(left % 3 == 0))


def test_numpy_arrays_of_any_shape_in_memory():
    unaligned = np.frombuffer(b"\0" + np.arange(6).tobytes(), np.int64, offset=1)
    masked = np.ma.masked_equal([4, 2, 0], 2)
    for left in (np.arange(12)[::-2] // 2, unaligned, masked):
        rows = clrt.join_indices(left, np.array([2, 4, 4]))
        assert bag(*rows) == reference_pairs(left.tolist(), [2, 4, 4], "inner")


class Tensor:
    """Has only DLPack. If it is not `on_host`, it must be asked for a copy, as on a GPU."""

    def __init__(self, array, on_host=True):
        self.array, self.on_host = array, on_host

    def __dlpack_device__(self):
        return (1 if self.on_host else 2), 0

    def __dlpack__(self, **request):
        if not self.on_host and request.get("dl_device") != (1, 0):
            raise BufferError("it is on a GPU")
        return self.array.__dlpack__(**request)


def test_dlpack_arrays_are_keys():
    left, right = np.array([4, 0, 2, 0, 7])[::2], np.array([2, 4, 4], np.uint8)
    expected = reference_pairs(left.tolist(), right.tolist(), "inner")
    assert bag(*clrt.join_indices(Tensor(left), Tensor(pa.array(right)))) == expected
    assert bag(*clrt.join_indices([Tensor(left, False), left], [right, Tensor(right)])) == expected
    assert bag(*clrt.LookupTable(Tensor(right, False)).probe(Tensor(left))) == expected


@pytest.mark.parametrize("kind", [pa.binary(), pa.large_binary(), pa.binary_view()], ids=str)
def test_short_strings_equal_only_themselves(kind):
    """They are joined as integers, which must keep their length and each of their bytes."""
    short = [bytes(size) for size in range(8)] + [b"\xff" * 7, None]
    short += [bytes(at) + b"\x80" + bytes(size - at - 1) for size in range(8) for at in range(size)]
    longer = [*short, bytes(8), b"\xff" * 8, bytes(7) + b"\7", bytes(40)]
    for left, right in ((longer, short), (short, longer), (longer, longer[-4:])):
        rows = clrt.join_indices(pa.array(left, kind), pa.array(right), "full", nulls_equal=True)
        assert bag(*rows) == reference_pairs(left, right, "full", True)


def test_zeros_and_nans_are_equal():
    other_nan = np.array([0xFFF8000000000001], np.uint64).view(np.float64)[0]
    for kind in (np.float32, np.float64):
        rows = clrt.join_indices(np.array([-0.0, other_nan, 1]), np.array([0, np.nan], kind))
        assert bag(*rows) == {(0, 0): 1, (1, 1): 1}


def test_a_key_of_several_columns_is_a_list_or_a_table():
    left = [np.array([1, 1, 2]), np.array(["x", "y", "x"])]
    right = pa.table({"n": [2, 1, 2], "s": ["x", "y", "y"]})
    assert bag(*clrt.join_indices(left, right)) == {(1, 1): 1, (2, 0): 1}


def test_ordered_pairs():
    left_rows, right_rows = clrt.join_indices([5, 9, 2], [2, 5, 7, 5], "full", ordered=True)
    assert left_rows.to_pylist() == [0, 0, 1, 2, None]
    assert right_rows.to_pylist() == [1, 3, None, 0, 2]


@pytest.mark.parametrize("how", KINDS)
def test_a_table_gives_the_same_whole_counted_and_in_chunks(how):
    rng = random.Random(how)
    left, right = (random_column(rng, pa.int64(), size) for size in (200, 15))
    expected = reference_pairs(left.to_pylist(), right.to_pylist(), how)
    table = clrt.LookupTable(right)
    assert len(table) == 15
    assert pairs_of(table.probe(left, how), how) == expected
    assert table.count(left, how) == expected.total()

    chunks = list(table.probe_in_chunks(left, how, chunk_size=7))
    assert {len(rows[0]) for rows in chunks[:-1]} == {7}
    sides = [pa.concat_arrays(side) for side in zip(*chunks, strict=True)]
    assert pairs_of(sides, how) == expected


def test_a_result_past_2_to_the_32_is_counted_and_streamed():
    zeros = np.zeros(65_567, np.int32)
    table = clrt.LookupTable(zeros)
    assert table.count(zeros) == 4_299_031_489
    left_rows, right_rows = next(table.probe_in_chunks(zeros, chunk_size=3, ordered=True))
    assert (left_rows.to_pylist(), right_rows.to_pylist()) == ([0, 0, 0], [0, 1, 2])


def test_a_table_does_not_refer_to_its_keys():
    keys = np.array([3, 1, 2])
    table = clrt.LookupTable(keys)
    keys[:] = 0
    assert bag(*table.probe([2, 0])) == {(0, 2): 1}


def test_threads_share_a_table():
    table = clrt.LookupTable(np.arange(1000)[::-1])

    def probe(first):
        return bag(*table.probe(np.arange(first, first + 100)))

    with ThreadPoolExecutor(4) as pool:
        for first, pairs in enumerate(pool.map(probe, range(40))):
            assert pairs == {(row, 999 - first - row): 1 for row in range(100)}


def test_no_input_is_kept():
    before = pa.total_allocated_bytes()
    keys = pa.array(range(1000))
    clrt.join_indices(keys, keys)
    table = clrt.LookupTable(keys)
    next(table.probe_in_chunks(keys, chunk_size=1))
    with pytest.raises(clrt.InvalidArgument):
        clrt.join_indices(keys, ["text"])
    assert pa.total_allocated_bytes() > before
    del keys
    assert pa.total_allocated_bytes() == before


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: clrt.join_indices([1], ["1"]), ValueError, "int64 with a column of string"),
        (lambda: clrt.join_indices([1], [1], "cross"), ValueError, "inner, left, right, full"),
        (lambda: clrt.join_indices([[1], [2]], [1]), ValueError, "has 2 columns"),
        (lambda: clrt.join_indices([[1], [2, 3]], [[1], [2]]), ValueError, "1 and 2 rows"),
        (lambda: clrt.join_indices("key", [1]), TypeError, "not str"),
        (lambda: clrt.join_indices(np.ones((2, 2)), [1]), ValueError, "1-dimensional"),
        (lambda: clrt.LookupTable(Tensor(np.array(["a"]))), ValueError, "DLPack.*cast it"),
        (lambda: clrt.join_indices([1], [1], context="cpu"), TypeError, r"Context\('cpu'\)"),
        (lambda: clrt.LookupTable(pa.array([[1]])), ValueError, "list cannot be a key"),
        (lambda: clrt.LookupTable([1]).probe_in_chunks([1], chunk_size=0), ValueError, "size is 0"),
        (lambda: clrt.LookupTable([1]).probe_in_chunks(["1"]), ValueError, "cannot compare"),
    ],
)
def test_errors_name_their_cause(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_a_pandas_index_is_no_key():
    left = pd.DataFrame({"k": [5, 1, 2, 9, 3]}).sort_values("k")
    right = pd.DataFrame({"k": [3, 2, 1, 7, 5]}).sort_values("k")
    left_rows, right_rows = clrt.join_indices(left, right, ordered=True)
    assert left_rows.to_pylist() == right_rows.to_pylist() == [0, 1, 2, 3]
