"""Whatever a worker sends, the host gets a typed reply or a clear error."""

import io
import struct

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schema_fast import Action, ModelError, SearchOptions, WorldModel
from schema_fast.engine import protocol
from schema_fast.engine.model import LONGEST_SOURCE
from schema_fast.engine.results import Backtest, Prediction, Search, difference
from tests.support.fuzzing import ANYTHING, altered, fuzz, spliced
from tests.support.small_models import START, load, played

WINNER = "def step(grid, action, x, y): return grid, {'win': True}"
FORGER = """
import gc, io, os, stat
def step(grid, action, x, y):
    for stream in gc.get_objects():
        if isinstance(stream, io.BufferedWriter) and stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
            os.write(stream.fileno(), {!r})
    os._exit(0)
"""


def framed(value):
    encoded = value if isinstance(value, bytes) else msgspec.msgpack.encode(value)
    return struct.pack("<I", len(encoded)) + encoded


@pytest.fixture(scope="module")
def replies():
    with load(WINNER, engine="python") as model:
        return {
            Backtest: model.backtest(played((1, 1))),
            Search: model.search(START, SearchOptions()),
            list[Prediction]: model.simulate(START, [Action(1)]),
        }


@pytest.mark.parametrize("kind", [Backtest, Search, list[Prediction]])
def test_a_damaged_reply_is_typed_or_refused(replies, kind):
    good = msgspec.msgpack.decode(msgspec.msgpack.encode(protocol.Reply(replies[kind])))

    @fuzz
    @given(altered(good, ANYTHING | st.binary()).map(framed) | spliced(framed(good)))
    def check(content):
        try:
            reply = protocol.receive(io.BytesIO(content), protocol.Reply[kind], protocol.LONGEST_REPLY)
        except (EOFError, protocol.Nonsense):
            return
        assert isinstance(reply.result, type(replies[kind]) | None)
        for prediction in reply.result if isinstance(reply.result, list) else []:
            assert difference(prediction, played((1, 1)).steps[0]) != ""

    check()


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (b"\xff\xff\xff\xff", "over 256 MiB"),
        (framed(b"\x80\x04K\x01."), "trailing characters"),
        (framed({}), "it is empty"),
        (framed({"result": []}), "0 steps for 1 actions"),
        (framed({"result": [{"grid": b"\xff" * 4096}]}), "a whole grid"),
        (framed(b"\x81\xa1x" + b"\x91" * 50_000), "recursion"),
        (framed(b"\x81\xa6result\xdd\xff\xff\xff\xff"), "truncated"),
    ],
    ids=["huge", "a pickle", "empty", "too few", "bad colours", "deep", "endless list"],
)
def test_a_model_that_forges_a_reply_is_named(reply, complaint):
    with load(FORGER.format(reply), engine="python") as model:
        with pytest.raises(ModelError, match=rf"world_model.py: .* bad reply: .*{complaint}"):
            model.simulate(START, [Action(1)])
        assert model.backtest(START).green


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("#" * (LONGEST_SOURCE + 1), "the limit is 1,000,000 characters"),
        ("x = " + "[" * 201 + "]" * 201, "too many nested parentheses"),
        ("x = " + "-" * 100_000 + "1", "too complex|nested too deeply"),
    ],
    ids=["long", "brackets", "operators"],
)
def test_a_model_past_the_limits_is_refused(source, complaint):
    with pytest.raises(ModelError, match=complaint):
        WorldModel(source)


def test_a_fault_of_the_worker_itself_is_named():
    source = f"import sys\nsys.modules['schema_fast.engine.jobs'].Backtest = None\n{WINNER}"
    with load(source, engine="python") as model, pytest.raises(ModelError, match=r"status 1.*TypeError"):
        model.backtest(played((1, 1)))
