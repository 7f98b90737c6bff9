from gui.core import log


def test_two_copies_share_a_log_that_stays_small_and_keeps_the_newest(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MOST_BYTES", 1000)
    path = tmp_path / "new" / "log"
    first, second = log.Log(path), log.Log(path)
    for number in range(300):
        (first if number % 2 else second).write(f"line {number}\n")
        assert path.stat().st_size <= 1000
    assert path.read_text().endswith("".join(f"line {n}\n" for n in range(250, 300)))
    first.write("\udc80" * 5000)
    assert path.stat().st_size <= 1000
