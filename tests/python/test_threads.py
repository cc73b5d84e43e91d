"""`threads` changes who does the work and nothing else."""

import multiprocessing
import os
import signal
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import softmax
from numpy.testing import assert_array_equal

X = np.random.default_rng(1).normal(size=(100_001, 10))


def same_on_two_threads(_=None):
    return np.array_equal(softmax.compute(X, threads=2), softmax.compute(X))


@pytest.mark.parametrize("x", [X, X.T, X.astype(np.float32)], ids=["short", "long", "float32"])
def test_results_do_not_depend_on_threads(x):
    beta, action = np.linspace(-1, 1, len(x)), np.arange(len(x)) % 10

    def results(threads):
        yield softmax.compute(x, threads=threads)
        yield softmax.choice(x, beta, rng=np.random.default_rng(2), threads=threads)
        yield from softmax.log_likelihood_grad(x, action, beta, 0.1, threads=threads)

    for got, want in zip(results(3), results(1)):
        assert_array_equal(got, want)


def thread_count():
    return len(os.listdir("/proc/self/task"))


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_threads_run_beside_python_and_end_with_the_call():
    before, seen, stop = thread_count(), set(), threading.Event()

    def keep_calling():
        while not stop.is_set():
            softmax.log_probs(X, threads=3)

    caller = threading.Thread(target=keep_calling)
    caller.start()
    deadline = time.monotonic() + 60
    while max(seen, default=0) <= before + 1 and time.monotonic() < deadline:
        seen.add(thread_count())
    stop.set()
    caller.join()
    assert max(seen) > before + 1
    while thread_count() > before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert thread_count() <= before


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_the_gil_stays_off():
    assert not sys._is_gil_enabled()


def test_small_calls_from_many_threads():
    rows, want = X[:50], softmax.log_likelihood(X[:50], 1, 2.0)

    def agrees(_):
        return all(
            softmax.log_likelihood(row, 1, 2.0) == value
            for _ in range(200)
            for row, value in zip(rows, want)
        )

    with ThreadPoolExecutor(4) as callers:
        assert all(callers.map(agrees, range(4), timeout=120))


def test_the_first_bad_row_is_named():
    x = X.copy()
    x[[60_000, 90_000], 3] = np.nan
    with pytest.raises(ValueError, match=r"^row 60000: a score is NaN"):
        softmax.compute(x, threads=2)


def test_more_callers_than_threads():
    with ThreadPoolExecutor(4) as callers:
        assert all(callers.map(same_on_two_threads, range(8), timeout=120))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_in_a_forked_child():
    assert same_on_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as child:
        assert child.apply_async(same_on_two_threads).get(timeout=120)


def test_an_interrupt_is_raised_and_leaves_no_task_running():
    out = np.empty_like(X)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for delay in np.geomspace(1e-5, 5e-3, 100):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, delay)
                for _ in range(1000):
                    softmax.compute(X, out=out, threads=2)
            out[:] = 0
            assert not out.any()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
