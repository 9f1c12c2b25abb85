"""The ways that only long tables take, against Polars."""

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import clrt
from samples import KINDS

ROWS = 300_000
RNG = np.random.default_rng(3)


def with_payload(keys, name):
    """Sliced columns of each layout, with nulls."""
    rows = np.arange(len(keys) + 3)
    numbers = pa.array(rows, mask=rows % 7 == 0)
    text = pc.binary_repeat(numbers.cast(pa.string()), rows % 9)
    columns = [numbers, text, text.cast(pa.string_view()), pa.array(rows % 3 == 0)]
    columns.append(pa.StructArray.from_arrays([numbers], ["n"]))
    return pa.table({"k": keys} | {f"{name}{n}": column[3:] for n, column in enumerate(columns)})


SHORT = with_payload(pa.array(RNG.choice(2**40, 3000, replace=False)), "short")


def long_table(share_that_matches):
    keys = RNG.choice(SHORT["k"].to_numpy(), ROWS) + (RNG.random(ROWS) >= share_that_matches)
    return with_payload(pa.array(keys), "long")


FEW_MATCH, ALL_MATCH = long_table(0.02), long_table(1)


def assert_as_polars(left, right, how, **options):
    result = clrt.join(left, right, "k", how=how, **options)
    result.validate(full=True)
    nulls_equal = options.get("nulls_equal", False)
    frames = pl.DataFrame(left), pl.DataFrame(right)
    expected = frames[0].join(frames[1], "k", how, coalesce=True, nulls_equal=nulls_equal)
    ours, theirs = (
        frame.hash_rows().sort()
        for frame in (pl.DataFrame(result), expected.select(result.column_names))
    )
    assert len(ours) > 0
    assert ours.equals(theirs)


@pytest.mark.parametrize("how", KINDS)
def test_few_rows_match(how):
    assert_as_polars(FEW_MATCH, SHORT, how)
    assert_as_polars(SHORT, FEW_MATCH, how)


@pytest.mark.parametrize("nulls_equal", [False, True])
def test_few_rows_match_keys_that_repeat_or_are_null(nulls_equal):
    def narrow(table, every):
        keys = table["k"].to_numpy().astype(np.int32)
        keys = pa.array(keys, mask=np.arange(len(keys)) % every == 0)
        return table.select([0, 1]).set_column(0, "k", keys)

    long, twice = narrow(FEW_MATCH, 5000), narrow(pa.concat_tables([SHORT, SHORT]), 1000)
    assert_as_polars(long, twice, "inner", nulls_equal=nulls_equal, max_rows=ROWS)


def test_no_row_of_a_long_side_matches():
    assert len(clrt.join(pa.table({"k": np.full(ROWS, -1)}), SHORT, "k")) == 0


@pytest.mark.parametrize("long", [FEW_MATCH, ALL_MATCH], ids=["few", "all"])
def test_a_side_in_chunks(long):
    cuts = [0, 1, 1, 70_001, 200_000, ROWS]
    chunked = pa.concat_tables(map(long.slice, cuts, np.diff(cuts)))
    assert_as_polars(chunked, pa.concat_tables([SHORT, SHORT[:9]]), "inner")
    assert_as_polars(SHORT, chunked, "right")


def test_as_many_rows_as_a_side_need_not_be_all_of_it():
    left = pa.table({"k": [1, 2], "s": ["one", "two"]})
    result = clrt.join(left, pa.table({"k": [2, 2]}), "k", ordered=True, copy=False)
    assert result["s"].to_pylist() == ["two", "two"]


@pytest.mark.parametrize("copy", [True, False])
def test_a_result_follows_a_numpy_array_only_without_copy(copy):
    values = np.zeros(ROWS)
    left = pa.table(
        {"k": ALL_MATCH["k"], "v": values, "in": pa.StructArray.from_arrays([values], ["v"])}
    )
    result = clrt.join(left, SHORT.select(["k"]), "k", copy=copy).flatten()
    values[:] = 1
    assert pc.sum(result["v"]).as_py() == pc.sum(result["in.v"]).as_py() == (0 if copy else ROWS)


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
@pytest.mark.parametrize("first", ["", "as long as the others are", "long" * 5000], ids=len)
@pytest.mark.parametrize("wanted", [100, 70_000])
def test_fetches_strings_and_flags_whatever_the_first_row_suggests(kind, first, wanted):
    rng = np.random.default_rng(11)
    words = [None if n == 7 else str(n) * n for n in rng.integers(0, 24, 40_003).tolist()]
    flags = [None if n == 2 else n == 1 for n in rng.integers(0, 3, len(words)).tolist()]
    keys = rng.integers(3, len(words) + 500, wanted).tolist()
    keys[::127], words[3] = [3] * len(keys[::127]), first
    right = pa.table({"k": range(len(words)), "word": pa.array(words, kind), "flag": flags})[3:]

    joined = clrt.join(pa.table({"k": keys}), right, "k", how="left", ordered=True)
    joined.validate(full=True)
    assert joined["word"].to_pylist() == [words[k] if k < len(words) else None for k in keys]
    assert joined["flag"].to_pylist() == [flags[k] if k < len(flags) else None for k in keys]
