"""clrt.join's columns, suffix, indicator, validate and max_rows."""

from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import clrt
from samples import KINDS, random_tables, reference_pairs

LEFT = pa.table({"k": [1, 2, 2], "v": ["a", "b", "c"]})
RIGHT = pa.table({"w": [0.5, 1.5], "k": [2, 3], "v": ["x", "y"]})


@pytest.mark.parametrize("how", KINDS)
def test_columns_pick_among_the_names_of_the_result(how):
    whole = clrt.join(LEFT, RIGHT, "k", how=how, ordered=True)
    for columns in (whole.column_names[::-1], ["k"], whole.column_names[-1:]):
        picked = clrt.join(LEFT, RIGHT, "k", how=how, ordered=True, columns=columns)
        assert picked == whole.select(columns)


def test_a_key_that_is_not_picked_needs_no_common_type():
    left, right = pa.table({"k": [2**60 + 1], "v": [1]}), pa.table({"k": [0.5]})
    result = clrt.join(left, right, "k", how="full", ordered=True, columns="v")
    assert result.to_pydict() == {"v": [1, None]}


def test_a_suffix_repeats_until_the_name_is_free():
    left = LEFT.append_column("v_r", LEFT["v"])
    assert clrt.join(LEFT, RIGHT, "k", suffix="_r").column_names == ["k", "v", "w", "v_r"]
    assert clrt.join(left, RIGHT, "k", suffix="_r", columns="v_r_r")[0].to_pylist() == ["x", "x"]


@pytest.mark.parametrize("how", ["inner", "left", "right", "outer"])
def test_the_indicator_is_that_of_pandas(how):
    left, right = (pd.DataFrame({"k": keys}) for keys in ([1, 2, 2, 5], [2, 3, 5, 5]))
    result = clrt.join(left, right, "k", how=how, indicator=True).to_pandas()
    expected = left.merge(right, how, "k", indicator=True)
    pd.testing.assert_frame_equal(
        *(f.sort_values("k", ignore_index=True) for f in (result, expected))
    )


def test_the_indicator_has_a_name_and_a_place():
    def joined(**options):
        return clrt.join(LEFT, RIGHT, "k", ordered=True, indicator="from", **options).to_pydict()

    assert joined(how="semi", columns="v") == {"v": ["b", "c"], "from": ["both", "both"]}
    assert [*joined(how="anti", columns=["from", "v"]).items()] == [
        ("from", ["left_only"]),
        ("v", ["a"]),
    ]
    assert clrt.join(LEFT[:0], RIGHT, "k", indicator=True)["_merge"].to_pylist() == []


@pytest.mark.parametrize("nulls_equal", [False, True])
def test_validate_refuses_any_repeat_among_keys_that_can_match(nulls_equal):
    sides = [([1, 2, None], True), ([None, 2, None], not nulls_equal), ([1, 9, 9], False)]
    for (left, left_unique), (right, right_unique) in product(sides, repeat=2):
        tables = pa.table({"k": left}), pa.table({"k": right})
        size = reference_pairs(left, right, "full", nulls_equal).total()
        for validate in ("1:1", "m:1", "1:m", "m:m"):
            options = {"how": "full", "validate": validate, "nulls_equal": nulls_equal}
            if (left_unique or validate[0] == "m") and (right_unique or validate[2] == "m"):
                assert len(clrt.join(*tables, "k", **options)) == size
            else:
                with pytest.raises(clrt.InvalidArgument, match=f"the join is not {validate}"):
                    clrt.join(*tables, "k", **options)


def test_validate_names_the_first_key_that_repeats():
    table = pa.table({"n": [1, 1, 2, 1, 1], "s": ["a", "b", "b", "c", "b"]})
    with pytest.raises(ValueError, match=r"not m:1: rows 1 and 4 of right both have n=1, s=b$"):
        clrt.join(table[:2], table, ["n", "s"], validate="m:1")


@pytest.mark.parametrize("how", KINDS)
def test_max_rows_is_the_exact_size(how):
    for seed in range(3):
        left, right = random_tables(seed, [pa.int64()])
        size = reference_pairs(left["k0"].to_pylist(), right["k0"].to_pylist(), how, True).total()
        options = {"on": "k0", "how": how, "nulls_equal": True}
        assert len(clrt.join(left, right, max_rows=size, **options)) == size
        with pytest.raises(clrt.InvalidArgument, match=f"would have {size} rows"):
            clrt.join(left, right, max_rows=size - 1, **options)


def test_a_join_that_no_memory_would_hold_is_refused():
    zeros = pa.table({"k": np.zeros(200_000, np.int64)})
    with pytest.raises(ValueError, match="40,000,000,000 rows, and max_rows is 1,000,000;"):
        clrt.join(zeros, zeros, "k", max_rows=10**6)
    with pytest.raises(ValueError, match="rows 0 and 1 of left both have k=0"):
        clrt.join(zeros, zeros, "k", validate="1:1")


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"columns": "v_r"}, KeyError, r"result has no column 'v_r', only .*'v_right'\]"),
        ({"columns": "w", "how": "semi"}, KeyError, "result has no column 'w'"),
        ({"columns": []}, ValueError, "columns is empty"),
        ({"suffix": ""}, ValueError, "would not tell two names apart"),
        ({"suffix": ("_x", "_y")}, TypeError, "must be one string"),
        ({"indicator": "w"}, ValueError, "already has a column 'w'"),
        ({"indicator": 1}, TypeError, "True, False or a name"),
        ({"validate": "one_to_one"}, ValueError, "one of 1:1, m:1, 1:m, m:m"),
        ({"max_rows": -1}, ValueError, "max_rows is -1"),
        ({"max_rows": "10"}, ValueError, "max_rows is '10'"),
    ],
)
def test_errors_name_their_cause(options, kind, message):
    with pytest.raises(kind, match=message):
        clrt.join(LEFT, RIGHT, "k", **options)
