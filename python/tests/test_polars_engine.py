"""What the engine runs, what it leaves to Polars, and what it says."""

from datetime import date
from random import Random

import polars as pl
import pytest
from polars import col
from polars.testing import assert_frame_equal

import clrt
import clrt.polars
from clrt.polars import Engine, _engine, to_device
from polars_samples import check, random_frame

ROWS = pl.DataFrame({"a": [3, 1, 2, 3], "b": ["x", "y", None, "x"]})
FRAME = ROWS.lazy()
TOTAL = col("a").sum()


@pytest.fixture
def runs(monkeypatch):
    """The names of the columns of each result that the device gives."""
    seen, collect = [], _engine.collect

    def watched(query, schema, queue):
        result = collect(query, schema, queue)
        seen.append(result.columns)
        return result

    monkeypatch.setattr(_engine, "collect", watched)
    return seen


def test_the_parts_before_a_refused_step_run_on_the_device(runs, capsys):
    left, right = FRAME.select(x=TOTAL), FRAME.select(y=TOTAL)
    query = left.with_columns(col("x").cum_sum()).join(right, how="cross")
    check(query, raise_on_fail=False)
    assert sorted(runs) == [["x"], ["y"]]
    assert capsys.readouterr() == ("", "")

    check(query, raise_on_fail=False, verbose=True)
    (line,) = capsys.readouterr().err.splitlines()
    assert "Polars runs HStack" in line
    assert "cum_sum" in line

    runs.clear()
    with pytest.raises(clrt.Unsupported, match="cum_sum"):
        query.collect(engine=Engine(raise_on_fail=True))
    assert not runs


def test_a_step_whose_order_may_vary_runs_once_for_all_its_uses(runs):
    keys = pl.select(k=pl.int_range(200_000) * 1_000_003).lazy()
    ids = keys.unique().with_row_index("id")
    texts = ids.select("id", text=col("k").cast(pl.String))
    both = ids.filter(col("k") >= 0).join(texts, on="id").collect(engine=Engine())
    assert runs == [["id", "k"]]
    assert both["text"].equals(both["k"].cast(pl.String))

    queries = [ids, keys.join(ids, on="k")]
    listed, joined = pl.collect_all(queries, engine=Engine())
    assert_frame_equal(listed, joined, check_row_order=False, check_column_order=False)
    with pytest.raises(clrt.Unsupported, match="share"):
        pl.collect_all(queries, engine=Engine(raise_on_fail=True))

    few = keys.filter(col("k") < 2_000_000)
    queries = [few.select(pl.len()), few.select(col("k").max())]
    results = pl.collect_all(queries, engine=Engine(raise_on_fail=True))
    assert [one.item() for one in results] == [2, 1_000_003]


def nested(depth):
    value = col("a")
    for _ in range(depth):
        value = value.abs() + 1
    return value


REFUSED = {
    "the type List": FRAME.group_by("b", maintain_order=True).agg("a"),
    "regular expression": FRAME.filter(col("b").str.contains("[xz]")),
    "does not show": FRAME.select(col("a").map_batches(lambda a: a + 1, pl.Int64)),
    "Series": FRAME.with_columns(c=pl.Series([1, 2, 3, 4])),
    "cast from Int64 to String": FRAME.select(col("a").cast(pl.String)),
    "aggregate": FRAME.group_by("b", maintain_order=True).agg(col("a").median()),
    "validates": FRAME.join(FRAME.head(1), on="a", validate="m:1"),
    "within a microsecond": FRAME.filter(
        col("a").cast(pl.Datetime("ns")).is_between(*(pl.lit(n, pl.Datetime("ns")) for n in (2, 5)))
    ),
    "after the year 2099": FRAME.filter(
        col("a").cast(pl.Datetime("ms", "Europe/Berlin"))
        < pl.lit(2**42, pl.Datetime("ms", "Europe/Berlin"))
    ),
    "step": FRAME.sort("a").join_asof(FRAME.sort("a"), on="a").select("a"),
    "coalesces a key twice": FRAME.join(
        FRAME.select(x=col("a") + 9, y="a"),
        left_on=["a", "a"],
        right_on=["x", "y"],
        how="full",
        coalesce=True,
    ).select(TOTAL),
    "left join on other conditions": FRAME.join_where(
        FRAME, col("a") > col("a_right"), how="left"
    ).select(TOTAL),
    "deep": FRAME.select(nested(300)),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_exact_is_left_to_polars(reason):
    with pytest.raises(clrt.Unsupported, match=reason):
        REFUSED[reason].collect(engine=Engine(raise_on_fail=True))
    if reason != "step":  # whose sorts would have to be compiled
        check(REFUSED[reason], raise_on_fail=False)


def test_errors_in_the_data_are_polars_own():
    with pytest.raises(pl.exceptions.ComputeError, match="validation"):
        FRAME.join(FRAME, on="a", validate="1:1").collect(engine=Engine())
    too_large = FRAME.select((col("a") * 100).cast(pl.Int8) + 1)
    with pytest.raises(pl.exceptions.InvalidOperationError, match="conversion"):
        too_large.collect(engine=Engine())
    with pytest.raises(clrt.InvalidArgument, match="overflows int8"):
        too_large.collect(engine=Engine(raise_on_fail=True))


def test_an_untested_version_falls_back_with_a_warning(monkeypatch, runs):
    monkeypatch.setattr(_engine, "TESTED_PLANS", ((1, 0), (1, 5)))
    with pytest.warns(UserWarning, match=f"Polars {pl.__version__}.*was tested with"):
        check(FRAME.select(TOTAL), raise_on_fail=False)
    with pytest.raises(clrt.Unsupported, match="was tested with"):
        check(FRAME.select(TOTAL))
    assert not runs


def test_other_ways_to_collect(runs, tmp_path):
    engine, query = Engine(raise_on_fail=True), FRAME.select(TOTAL)
    query.sink_parquet(tmp_path / "total.parquet", engine=engine)
    assert pl.read_parquet(tmp_path / "total.parquet").item() == 9
    assert [one.item() for one in pl.collect_all([query, query], engine=engine)] == [9, 9]
    assert len(runs) == 3
    lazy_sink = query.sink_csv(tmp_path / "total.csv", lazy=True)
    with pytest.raises(clrt.Unsupported, match="lazy sink"):
        lazy_sink.collect(engine=engine)
    lazy_sink.collect(engine=Engine())
    assert (tmp_path / "total.csv").read_text() == "a\n9\n"
    again = query.sink_csv(tmp_path / "again.csv", lazy=True)
    assert pl.collect_all([again, query], engine=Engine())[1].item() == 9
    assert (tmp_path / "again.csv").read_text() == "a\n9\n"


def test_polars_reads_files_with_their_options(runs, tmp_path):
    csv = tmp_path / "odd[1].csv"
    csv.write_text(
        "junk\n# note\n3;'x;y';2020-01-01\nNA;z;2020-01-02\n5;z;2020-01-03\n7;;2021-01-01\n"
    )
    options = {"separator": ";", "quote_char": "'", "comment_prefix": "#", "null_values": "NA"}
    options |= {"skip_lines": 1, "has_header": False, "glob": False, "try_parse_dates": True}
    text = pl.scan_csv(csv, new_columns=["a", "b", "c"], **options)
    ROWS.drop_nulls().write_parquet(tmp_path / "parts", partition_by="b")
    parts = pl.scan_parquet(tmp_path / "parts")
    sources = [
        text.filter(col("c") < date(2021, 1, 1), col("b").is_in(["z"])),
        text.head(3),
        pl.scan_csv(csv, schema={"b": pl.Int8, "c": pl.String, "a": pl.Date}, **options)
        .select(a="b")
        .cast(pl.Int64),
        parts.filter(col("b") == "x"),
        parts.filter(col("a") % 2 == 1, col("a").is_between(2, 5)),
        parts.with_row_index().filter(col("index") > 0),
    ]
    for source in sources:
        check(source.select(TOTAL))
    assert len(runs) == len(sources)


@pytest.mark.parametrize("dtype", [pl.Time, pl.Duration("ns")])
def test_a_filter_of_a_file_keeps_its_nanoseconds(dtype, tmp_path):
    times = pl.Series("t", [1000, 1500]).cast(dtype)
    times.to_frame().write_parquet(tmp_path / "times.parquet")
    later = pl.scan_parquet(tmp_path / "times.parquet").filter(col("t").is_in(times[1:].implode()))
    check(later.select(col("t").cast(pl.Int64).sum()), raise_on_fail=False)


def test_a_folder_above_a_scan_is_no_partition(tmp_path):
    ROWS.write_parquet(tmp_path / "a=7" / "plain" / "rows.parquet", mkdir=True)
    check(pl.scan_parquet(tmp_path / "a=7" / "plain").select(TOTAL))
    ROWS.drop_nulls().write_parquet(tmp_path / "a=7" / "parts", partition_by="b")
    check(pl.scan_parquet(tmp_path / "a=7" / "parts").select(TOTAL), raise_on_fail=False)


def test_an_empty_file_has_no_rows(tmp_path):
    (tmp_path / "empty.csv").touch()
    empty = pl.scan_csv(tmp_path / "empty.csv", raise_if_empty=False)
    check(empty.with_columns(one=pl.lit(1)))


def test_to_device_takes_no_name_for_a_pattern():
    frame = pl.DataFrame({"^a$": [1, 2], "^b$": ["x", "x"]})
    assert to_device(frame).collect().to_dict(as_series=False) == {"^a$": [1, 2], "^b$": ["x", "x"]}


def test_a_frame_on_the_device_comes_back_as_it_went():
    frame = random_frame(Random(2), 50).select("i64", "key", "dec", "text", "size", "span")
    kept = to_device(frame)
    assert_frame_equal(kept.collect(), frame)
    assert_frame_equal(
        kept.head(30).filter(col("key") > 1).select("text").collect(),
        frame.head(30).filter(col("key") > 1).select("text"),
    )
    with pytest.raises(clrt.Unsupported, match="another context"):
        kept.select(pl.len()).collect(engine=Engine(context=clrt.Context(), raise_on_fail=True))
    with pytest.raises(clrt.Unsupported, match=r"List.*'a'"):
        to_device(pl.DataFrame({"a": [[1]]}))


def test_a_frame_stays_on_the_device_while_a_query_has_it():
    context = clrt.Context(memory_budget=16 * 2**20)
    large = pl.select(a=pl.int_range(1_250_000).cast(pl.Float64))
    query = to_device(large, context=context).select(pl.len())
    with pytest.raises(clrt.OutOfMemory):
        to_device(large, context=context)
    assert query.collect(engine=Engine(context=context, raise_on_fail=True)).item() == len(large)
    del query
    to_device(large, context=context)


def test_a_frame_larger_than_the_device_streams_through_it(capsys):
    context = clrt.Context(memory_budget=4 * 2**20)
    numbers = pl.select(a=pl.int_range(2_000_000)).lazy()
    check(numbers.select(TOTAL), context=context)
    with pytest.raises(clrt.OutOfMemory):
        to_device(numbers.collect(), context=context)
    # This result does not fit either.
    check(numbers.select(col("a") + 1), context=context, raise_on_fail=False, verbose=True)
    assert "Polars runs Select" in capsys.readouterr().err
