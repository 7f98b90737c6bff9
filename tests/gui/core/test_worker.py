"""Background work beside a frame that is due."""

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
