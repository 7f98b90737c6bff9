"""Work that gives way to a frame or a view."""

import threading

from gui.core import worker as module


def test_behind_a_slow_frame_work_waits_once_a_turn_and_not_at_every_checkpoint(
    worker, monkeypatch
):
    now, waits = [0.0], []
    monkeypatch.setattr(module, "perf_counter", lambda: now[0])
    monkeypatch.setattr(worker._no_frame_due, "wait", lambda _: waits.append(now[0]))
    for now[0] in (0.0, 0.001, 0.002, 1.0, 1.001):
        worker.give_way()
    assert waits == [0.0, 1.0]


def test_background_work_waits_for_a_view_only_at_first_and_in_turns(worker, qtbot, monkeypatch):
    now, waits, gate = [0.0], [], threading.Event()
    monkeypatch.setattr(module, "perf_counter", lambda: now[0])
    monkeypatch.setattr(worker._no_view_due, "wait", lambda _: waits.append(now[0]))
    view = module.Channel(worker, worker)
    view.request(gate.wait, lambda _: None)
    for now[0] in (0.0, 0.001, 0.5, 0.501, 1.5):
        worker.give_way_to_views()
    was_due = not worker._no_view_due.is_set()
    gate.set()
    qtbot.waitUntil(worker._no_view_due.is_set)
    assert (was_due, waits) == (True, [0.0, 0.5])
