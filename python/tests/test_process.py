"""How the package behaves in its process: drivers, forks, threads, signals and memory."""

import os
import pickle
import subprocess
import sys
import textwrap
import threading
from importlib.metadata import version

import numpy as np
import pyarrow as pa
import pytest

import clrt


def run(code):
    """Runs it in a new interpreter, which must exit cleanly and silently."""
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        env=os.environ,  # Python's copy, since an ICD loader may cut OCL_ICD_FILENAMES short
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_devices():
    device = clrt.default_context().device
    assert clrt.devices()[device.index] == device
    assert device.compute_units > 0
    assert 0 < device.max_allocation_bytes <= device.memory_bytes
    assert device.shares_host_memory or device.type != "cpu"
    assert clrt.Context(device).device == clrt.Context(device.index).device == device
    assert clrt.__version__ == version("clrt")


def test_an_unknown_device_is_an_error_that_crosses_processes():
    with pytest.raises(clrt.DeviceNotFound, match="no such card") as caught:
        clrt.Context("no such card")
    pickled = pickle.dumps(caught.value)
    assert b"_errors" not in pickled
    assert type(pickle.loads(pickled)) is clrt.DeviceNotFound
    assert vars(pickle.loads(pickled)) == {"code": 0}


def test_importing_loads_no_driver():
    run("""
        import re, clrt

        def libraries():
            return set(re.findall(r"/\\S+[.]so\\S*", open("/proc/self/maps").read()))

        before = libraries()
        assert clrt.devices()
        assert libraries() > before, "the drivers had been loaded already"
    """)


def test_threads_may_make_the_first_call_together():
    run("""
        import clrt
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(lambda _: clrt.default_context(), range(4)))) == 1
    """)


def test_a_daemon_thread_may_be_joining_at_exit():
    run("""
        import threading, time, numpy, clrt

        def join():
            return clrt.join_indices(numpy.arange(1000), numpy.arange(1000))

        join()
        threading.Thread(target=lambda: all(iter(join, None)), daemon=True).start()
        time.sleep(0.1)
    """)


def test_a_fork_after_use_is_an_error_and_one_before_is_not():
    output = run("""
        import os, sys, warnings, clrt

        def in_child(*calls):
            warnings.simplefilter("ignore", DeprecationWarning)
            if os.fork() != 0:
                assert os.wait()[1] == 0
                return
            for call in calls:
                try:
                    print(len(call()[0]))
                except clrt.Unsupported as error:
                    print("forked" if "forked" in str(error) else error)
            sys.exit()

        def join():
            return clrt.join_indices([1, 2], [2])

        in_child(join)
        table = clrt.LookupTable([1])
        table.probe([1] * 500_000)  # large enough to start the threads that copy
        in_child(join, lambda: table.probe([1]), clrt.Context, clrt.devices)
        print(len(join()[0]))
    """)
    assert output.split() == ["1", "forked", "forked", "forked", "forked", "1"]


def test_ctrl_c_ends_a_join():
    output = run("""
        import signal, numpy, clrt

        zeros = numpy.zeros(20_000, numpy.int32)
        clrt.join_indices(zeros[:2], zeros[:2])
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        try:
            clrt.join_indices(zeros, zeros)
        except KeyboardInterrupt:
            print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024)
        print(len(clrt.join_indices([1], [1])[0]))
    """)
    peak_bytes, pairs_afterwards = map(int, output.split())
    assert peak_bytes < 20_000**2 * 8
    assert pairs_afterwards == 1


@pytest.mark.parametrize("call", ["join", "Table", "probe", "count", "Cursor"])
def test_other_threads_run_during_a_call(call):
    """With so long a switch interval, the other thread runs only if the native call lets it."""
    keys = [clrt._native.Column(pa.chunked_array([np.arange(1_000_000)]))]
    queue, kind = clrt.default_context()._queue, clrt._native.JoinKind.inner
    table = clrt._native.Table(queue, keys, False)
    work = {
        "join": lambda: clrt._native.join(queue, keys, keys, kind, False, False),
        "Table": lambda: clrt._native.Table(queue, keys, False),
        "probe": lambda: table.probe(queue, keys, kind, False),
        "count": lambda: table.count(queue, keys, kind),
        "Cursor": lambda: clrt._native.Cursor(queue, table, keys, kind, False),
    }[call]

    gate, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        gate.set()
        assert any(work() is not None and ran for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_full_device_is_a_memory_error_and_the_context_goes_on():
    context = clrt.Context(memory_budget=4 << 20)
    with pytest.raises(MemoryError, match="bytes") as caught:
        clrt.LookupTable(np.arange(2_000_000), context=context)
    assert isinstance(caught.value, clrt.OutOfMemory)
    context.trim()
    assert clrt.LookupTable([1, 2], context=context).count([2]) == 1
