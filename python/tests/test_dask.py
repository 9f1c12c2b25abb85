"""clrt.dask.merge against Dask's own, in this thread and on a cluster of two worker processes."""

import os
import signal
from collections import Counter

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import clrt
import clrt.dask

HOWS = ["inner", "left", "right", "outer", "leftsemi"]
IN_THIS_THREAD = {"scheduler": "sync", "dataframe.shuffle.method": "tasks"}

pytestmark = pytest.mark.filterwarnings(
    "ignore:Merging dataframes with merge column data type",
    "ignore:You are merging on int and float",
)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Each process takes seconds to start, and samples its own stacks unless it is told not to."""
    with (
        dask.config.set({"distributed.worker.profile.enabled": False}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
            env={"POCL_DEVICES": "pthread pthread"},  # two devices, where there is no GPU
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def scheduler(request, thorough):
    """For what does not depend on where the tasks run. A cluster takes several times as long."""
    if thorough:
        yield request.getfixturevalue("client")
    else:
        with dask.config.set(IN_THIS_THREAD):
            yield


def frame(seed, size, partitions):
    rng = np.random.default_rng(seed)
    numbers = pd.Series(rng.integers(0, 40, size) + seed)
    present = rng.random(size) > 0.05
    data = {
        "id": numbers,
        "float": numbers.where(present) / 2,
        "nullable": numbers.astype("Int32").where(present),
        "text": numbers.astype(str).where(present),
        "time": pd.to_datetime(numbers.where(present), unit="D"),
        "category": (numbers % 30).astype(str).where(present).astype("category"),
        "flag": rng.random(size) > 0.5,
        f"own{seed}": rng.integers(0, 40, size, np.int32),
    }
    return dd.from_pandas(pd.DataFrame(data), npartitions=partitions)


def rows(result):
    return Counter(result.astype(object).where(result.notna(), None).itertuples(index=False))


def assert_as_dask(left, right, broadcast=None, **arguments):
    merged = clrt.dask.merge(left, right, broadcast=broadcast, **arguments)
    result = merged.compute()
    with dask.config.set(IN_THIS_THREAD):
        expected = dd.merge(left, right, **arguments).compute()
    assert list(merged.columns) == list(result.columns) == list(expected.columns)
    assert list(map(str, result.dtypes)) == list(map(str, expected.dtypes))
    assert rows(result) == rows(expected)
    assert len(result) > 0


@pytest.mark.parametrize(
    ("how", "partitions"),
    [(how, (3, 1)) for how in HOWS] + [(how, (1, 3)) for how in HOWS] + [("inner", (3, 2))],
    ids=str,
)
def test_each_kind(scheduler, how, partitions):
    assert_as_dask(frame(1, 200, partitions[0]), frame(9, 90, partitions[1]), on="text", how=how)


@pytest.mark.parametrize(
    "arguments",
    [
        {"on": "id", "how": "outer"},
        {"on": "float", "how": "outer"},
        {"on": "nullable", "how": "right"},
        {"on": "time", "how": "left", "broadcast": True},
        {"on": "category", "how": "outer"},
        {"on": ["nullable", "flag"], "how": "outer", "suffixes": (None, "_b")},
        {"left_on": "own1", "right_on": "id", "how": "outer"},
        {"left_on": ["flag", "id"], "right_on": ["flag", "float"], "how": "left"},
    ],
    ids=str,
)
def test_each_key(scheduler, arguments):
    assert_as_dask(frame(1, 200, 3), frame(9, 90, 2), **arguments)


def test_keys_in_two_time_zones(scheduler):
    times = pd.date_range("2020", periods=12, tz="UTC")
    left = dd.from_dict({"t": times[:8], "a": range(8)}, npartitions=2)
    right = dd.from_dict({"t": times[4:].tz_convert("Asia/Tokyo"), "b": range(8)}, npartitions=2)
    assert_as_dask(left, right, on="t", how="outer")


def test_keys_in_two_time_units(scheduler):
    left, right = frame(1, 200, 3), frame(9, 90, 2)
    merged = clrt.dask.merge(
        left.astype({"time": "M8[s]"}), right.astype({"time": "M8[ns]"}), on="time"
    )
    assert rows(merged.compute()) == rows(left.compute().merge(right.compute(), on="time"))


@pytest.mark.parametrize("name", ["_partitions", "_partitions_0", "hash", "0", 0])
def test_any_name_serves(scheduler, name):
    data = pd.DataFrame({name: range(20), "k": range(20)}).rename_axis("_partitions")
    left, right = dd.from_pandas(data, npartitions=3), dd.from_pandas(data[5:], npartitions=2)
    for on in (name, "k"):
        result = clrt.dask.merge(left, right, on=on, how="outer").compute()
        expected = data.reset_index(drop=True).merge(data[5:].reset_index(drop=True), "outer", on)
        assert list(result.columns) == list(expected.columns)
        assert rows(result) == rows(expected)


def test_empty_partitions_and_work_after_the_merge(scheduler):
    left, right = frame(1, 200, 4), frame(9, 90, 3)
    left = left[left.id == 20]
    assert_as_dask(left, right, on="id", how="outer")
    sums = [
        merge(left, right, on="id").groupby("flag_x").own9.sum().compute().to_dict()
        for merge in (clrt.dask.merge, dd.merge)
    ]
    assert sums[0] == sums[1] != {}


def test_a_cluster_shuffles_every_type_and_name(client):
    left, right = (
        side.rename(columns={"flag": "_partitions"}) for side in (frame(1, 200, 3), frame(9, 90, 2))
    )
    result = clrt.dask.merge(left, right, on=["id", "_partitions"], how="outer").compute()
    assert rows(result) == rows(
        left.compute().merge(right.compute(), "outer", ["id", "_partitions"])
    )


def test_each_worker_has_a_device_of_its_own(client):
    def report():
        own = clrt.dask.worker_context().device
        return own, sum(device.platform == own.platform for device in clrt.devices())

    (first, count), (second, _) = (
        client.submit(report, workers=[name], pure=False).result() for name in (0, 1)
    )
    assert (first != second) == (count > 1 and "CLRT_DEVICE" not in os.environ)


def test_a_small_side_is_built_once_a_worker(client):
    def count_builds():
        def counted(*arguments, **options):
            counted.builds += 1
            return clrt.LookupTable(*arguments, **options)

        counted.builds = 0
        clrt.dask._tasks.LookupTable = counted

    client.amm.stop()  # it may drop a worker's copy, which is then fetched and built again
    client.run(count_builds)
    assert_as_dask(frame(2, 400, 20), frame(3, 50, 2), on="id", how="left")
    builds = client.run(lambda: clrt.dask._tasks.LookupTable.builds)
    assert max(builds.values()) == 1


@pytest.mark.parametrize("right_partitions", [1, 4], ids=["broadcast", "shuffled"])
def test_a_worker_is_killed_in_the_middle(client, tmp_path, right_partitions):
    marker = tmp_path / "killed"

    def die_in_the_second_partition():
        assemble, calls = clrt.dask._result.Merge.assemble, []

        def fatal(*arguments):
            calls.append(None)
            if len(calls) >= 2:
                try:
                    marker.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)
                except FileExistsError:
                    pass  # the other worker was first
            return assemble(*arguments)

        clrt.dask._result.Merge.assemble = fatal

    client.wait_for_workers(2, timeout=120)
    client.run(die_in_the_second_partition)
    assert_as_dask(frame(4, 400, 8), frame(5, 90, right_partitions), on="nullable", how="left")
    assert marker.exists()


def test_errors_come_before_any_work():
    left, right = frame(1, 10, 2), frame(2, 10, 2)
    with pytest.raises(ValueError, match="one of inner, left, right, outer, leftsemi"):
        clrt.dask.merge(left, right, on="id", how="cross")
    with pytest.raises(KeyError, match="right has no column 'own1'"):
        clrt.dask.merge(left, right, on="own1")
    with pytest.raises(ValueError, match=r"column 'id' \(int64\) with column 'text'"):
        clrt.dask.merge(left, right, left_on="id", right_on="text")
    with pytest.raises(TypeError, match="right is a dict, not a Dask or pandas DataFrame"):
        clrt.dask.merge(left, {"id": [1]}, on="id")
    with pytest.raises(TypeError, match=r"use clrt\.dask\.merge"):
        clrt.join(left, right, on="id")
    with pytest.raises(TypeError, match="positional"):
        clrt.dask.merge(left, right, "left")  # which Dask's own would take for `how`


def test_only_the_promised_names_are_public():
    for module, modules in ((clrt, {"dask", "polars"}), (clrt.dask, set())):
        public = {name for name in vars(module) if not name.startswith("_")}
        assert public - modules == set(module.__all__) - {"__version__"}
