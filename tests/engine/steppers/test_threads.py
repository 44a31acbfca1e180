"""Threads change no result, and outlive no step."""

import threading

import pytest

from life3d.engine import Rule, Torus, World, soup
from life3d.engine.steppers import dense, kernel, scheduler, threads
from life3d.engine.steppers.dense import Dense
from life3d.engine.steppers.keys import Keys


def test_threads_and_blocks_change_nothing(monkeypatch):
    world, seed = World(Rule.parse("4555"), Torus(45, 30, 33)), soup((45, 30, 33), 0.2, 3)
    monkeypatch.setattr(scheduler, "STEPPERS", (Keys,))
    expected = world.advance(seed, 5)
    monkeypatch.setattr(scheduler, "STEPPERS", (Dense,))
    monkeypatch.setattr(threads, "SHARE_BYTES", 100)
    monkeypatch.setattr(dense, "BLOCK_BYTES", 300)
    monkeypatch.setattr(threads, "cores", lambda: 3)
    assert world.advance(seed, 5) == expected


@pytest.fixture
def worker_threads(monkeypatch):
    """The threads, other than the caller's, that have stepped some cells."""
    seen = set()

    def execute(plan):
        seen.update({threading.current_thread()} - {threading.main_thread()})
        kernel.execute(plan)

    monkeypatch.setattr(threads, "execute", execute)
    monkeypatch.setattr(threads, "cores", lambda: 3)
    return seen


@pytest.mark.parametrize("start", [World.advancing, World.running])
def test_no_thread_is_alive_when_a_job_yields_or_returns(worker_threads, start):
    before, pauses = set(threading.enumerate()), 0
    for _ in start(World(Rule.parse("4555"), Torus(160, 160, 160)), soup(160, 0.2), 30):
        assert set(threading.enumerate()) <= before
        pauses += bool(worker_threads)
    assert pauses and set(threading.enumerate()) <= before


@pytest.mark.parametrize("in_caller", [True, False])
def test_no_thread_is_alive_after_an_error(worker_threads, monkeypatch, in_caller):
    execute = threads.execute

    def fail(plan):
        execute(plan)
        if (threading.current_thread() is threading.main_thread()) == in_caller:
            raise KeyboardInterrupt

    monkeypatch.setattr(threads, "execute", fail)
    with pytest.raises(KeyboardInterrupt):
        World(Rule.parse("4555"), Torus(160, 160, 160)).advance(soup(160, 0.2), 30)
    assert worker_threads and not any(thread.is_alive() for thread in worker_threads)
