import os

import pytest

from schema_fast.core import trace_cache
from schema_fast.core.packed import pack
from tests.support.small_models import played
from tests.support.walks import write_log

TRACE = played((1, 1), (2, 3))


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "events.jsonl", TRACE)


def store(log):
    return trace_cache.store(log, [log.parent / "cache", log.parent / "spare"])


def test_a_log_is_packed_once(log):
    file = store(log)
    written = file.stat()
    assert trace_cache.load(store(log)) == pack(TRACE)
    assert (file.stat().st_ino, list(file.parent.iterdir())) == (written.st_ino, [file])


def test_a_change_is_seen_though_size_and_time_are_kept(log):
    store(log)
    before, changed = log.stat(), played((1, 1), (2, 4))
    write_log(log, changed)
    os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert log.stat().st_size == before.st_size
    assert trace_cache.load(store(log)) == pack(changed)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-56], lambda data: data[:-1] + b"\x07"],
    ids=["emptied", "cut short", "altered"],
)
def test_a_damaged_file_is_made_again(log, damage):
    file = store(log)
    file.write_bytes(damage(file.read_bytes()))
    assert trace_cache.load(store(log)) == pack(TRACE)


def test_a_cache_that_cannot_be_written_is_done_without(log):
    (log.parent / "cache").write_text("not a folder")
    assert trace_cache.load(store(log)) == pack(TRACE)
