"""The calls that release 0.2 takes. Never edit this: a later release gets a file of its own."""

import inspect

import pytest

import clrt
import clrt.dask
import clrt.polars

CALLS = {
    clrt.join: lambda left, right, on=None, *, left_on=None, right_on=None, how="inner",
    columns=None, suffix="_right", indicator=False, validate=None, max_rows=None,
    nulls_equal=False, ordered=False, copy=True, context=None: 0,
    clrt.join_indices: lambda left_keys, right_keys, how="inner", *, nulls_equal=False,
    ordered=False, context=None: 0,
    clrt.devices: lambda: 0,
    clrt.default_context: lambda: 0,
    clrt.Context: lambda device=None, *, memory_budget=None: 0,
    clrt.Context.trim: lambda self: 0,
    clrt.LookupTable: lambda keys, *, nulls_equal=False, context=None: 0,
    clrt.LookupTable.count: lambda self, keys, how="inner": 0,
    clrt.LookupTable.probe: lambda self, keys, how="inner", *, ordered=False: 0,
    clrt.LookupTable.probe_in_chunks: lambda self, keys, how="inner", *, ordered=False,
    chunk_size=None: 0,
    clrt.polars.Engine: lambda *, context=None, verbose=False, raise_on_fail=False: 0,
    clrt.polars.to_device: lambda frame, *, context=None: 0,
    clrt.dask.merge: lambda left, right, *, on=None, left_on=None, right_on=None, how="inner",
    suffixes=("_x", "_y"), npartitions=None, broadcast=None: 0,
    clrt.dask.worker_context: lambda: 0,
}  # fmt: skip


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__qualname__)
def test_each_call_still_means_the_same(function):
    then = inspect.signature(CALLS[function]).parameters
    now = inspect.signature(function).parameters
    for place, (name, old) in enumerate(then.items()):
        assert now[name].default == old.default
        if old.kind != old.KEYWORD_ONLY:
            assert (list(now)[place], now[name].kind) == (name, old.kind)
    assert all(new.default is not new.empty for name, new in now.items() if name not in then)


def test_the_other_names_remain():
    errors = "BuildError DeviceLost DeviceNotFound InvalidArgument OutOfMemory Unsupported"
    assert all(issubclass(getattr(clrt, name), clrt.Error) for name in errors.split())
    assert {"Device", "How", "__version__"} <= set(clrt.__all__)
    fields = """index type name platform driver_version compute_units memory_bytes
        max_allocation_bytes shares_host_memory has_fp64"""
    assert set(fields.split()) <= vars(clrt.default_context().device).keys()
