"""The Python package, beside the afield program on the PATH."""

import copy
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import afield

ROOT = Path(__file__).parents[3]
TIMES_S = np.arange(0, 3, 0.01)
WALK_M = np.column_stack([1.5 * TIMES_S, 0 * TIMES_S, 0 * TIMES_S + 1.7])


def run(*arguments: Any, status: int = 0) -> str:
    done = subprocess.run(["afield", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + (done.stderr if status else "")


def exported(*arguments: Any) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run("export", *arguments).splitlines()]


def examples_in(page: str) -> list[str]:
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def game_of(source: str) -> str:
    Path("game.py").write_text(source)
    return shlex.join([sys.executable, "game.py"])


@pytest.fixture(autouse=True)
def in_scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def patrol(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("traces") / "pätrol.mcap"
    run("simulate", "patrol", "--duration", 12, "-o", path)
    return path


def test_events_are_those_of_export(patrol: Path) -> None:
    events = exported(patrol, "events")
    assert len(events) > 3
    assert afield.Trace(patrol).events() == events
    assert list(afield.Trace(patrol).events_table()["event"]) == [row["event"] for row in events]


def test_poses_are_those_of_export(patrol: Path) -> None:
    rows = exported(patrol, "poses", "--role", "head")
    poses = afield.Trace(patrol).poses("head")
    assert list(poses) == list(rows[0])
    for key, values in poses.items():
        assert values.tolist() == [row[key] for row in rows], key
    table = afield.Trace(patrol).poses_table("head")
    assert list(table["position_y_m"]) == [row["position_m"][1] for row in rows]
    assert list(table["quat_w"]) == [row["quat_xyzw"][3] for row in rows]


def test_samples_are_those_of_export(patrol: Path) -> None:
    fixes = [row for row in exported(patrol, "samples") if row["kind"] == "fix"]
    table = afield.Trace(patrol).samples_table("fix")
    assert len(fixes) > 5
    assert list(table["lat_deg"]) == [row["lat_deg"] for row in fixes]
    assert list(table["utc_ns"].isna()) == ["utc_ns" not in row for row in fixes]
    assert afield.Trace(patrol).samples("imu")["gyro_radps"].shape == (0, 3)


def test_arrays_make_a_trace_that_replays_and_gives_them_back() -> None:
    afield.write_trace(
        "a.mcap",
        # Neither contiguous nor doubles.
        afield.Samples("head", t_s=TIMES_S, position_m=np.asfortranarray(WALK_M, np.float32)),
        afield.Samples("gun", "button", t_s=[1, 2], button=[0, 0], pressed=[True, False]),
        afield.Samples("gun", "axes", t_s=[1, 2], values=np.array([[0.5], [1, -1]], object)),
        afield.Samples("head", "command", t_s=[1.5], name=["bookmärk"]),
        level="empty")
    assert "bits" in run("replay", "a.mcap")
    trace = afield.Trace("a.mcap")
    assert len(trace.info()["streams"]) == 2
    np.testing.assert_array_equal(trace.samples("pose")["position_m"], WALK_M.astype(np.float32))
    assert [list(row) for row in trace.samples("axes")["values"]] == [[0.5], [1, -1]]
    assert list(trace.samples("command")["name"]) == ["bookmärk"]
    poses = trace.poses("head")
    np.testing.assert_allclose(poses["position_m"][60:, 0], 1.5 * poses["t_s"][60:], atol=0.01)

    kinds = {"pose": "head", "button": "gun", "axes": "gun", "command": "head"}
    read: dict[str, Any] = {kind: trace.samples(kind) for kind in kinds}
    again = [afield.Samples(role, kind, **read[kind]) for kind, role in kinds.items()]
    afield.write_trace("b.mcap", *again, level="empty")
    assert exported("b.mcap", "samples") == exported("a.mcap", "samples")


@pytest.mark.parametrize("columns, error, cause", [
    ({"t_s": TIMES_S[1:], "position_m": WALK_M}, ValueError, "differ in length"),
    ({"t_s": TIMES_S, "position_m": WALK_M[:, :2]}, afield.Error, "position_m"),
    ({"t_s": TIMES_S, "postion_m": WALK_M}, afield.Error, "position_m"),
    ({"t_s": TIMES_S[::-1], "position_m": WALK_M}, afield.Error, "t_s|time"),
    ({"t_s": TIMES_S.astype("m8[s]"), "position_m": WALK_M}, TypeError, "in seconds"),
    ({"t_s": 0, "position_m": WALK_M}, ValueError, "a row for each sample"),
])
def test_bad_arrays_leave_no_trace(columns: Any, error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        afield.write_trace("a.mcap", afield.Samples("head", **columns), level="empty")
    assert not Path("a.mcap").exists()


def test_masked_values_are_not_taken_for_measurements() -> None:
    places: Any = np.ones((2, 3)).view(np.ma.MaskedArray)
    places[1] = np.ma.masked
    with pytest.raises(ValueError, match="position_m has masked values"):
        afield.write_trace("a.mcap", afield.Samples("head", t_s=[0, 1], position_m=places))


def test_no_file_is_replaced() -> None:
    Path("a.mcap").write_text("precious")
    with pytest.raises(afield.Error, match="File exists"):
        afield.write_trace("a.mcap", afield.Samples("head", t_s=TIMES_S, position_m=WALK_M))
    assert Path("a.mcap").read_text() == "precious"


def test_mistakes_are_exceptions(patrol: Path) -> None:
    with pytest.raises(FileNotFoundError, match="nowhere.mcap"):
        afield.Trace("nowhere.mcap")
    with afield.Trace(patrol) as trace:
        with pytest.raises(afield.Error, match="hed"):
            trace.poses("hed")
        with pytest.raises(TypeError):
            copy.copy(trace)
    with pytest.raises(afield.Error):
        trace.events()
    with pytest.raises(ValueError, match="seed"):
        afield.Host("empty", seed=-1)
    with pytest.raises(ValueError, match="3 numbers"):
        afield.Host("empty").push_pose(0, 0, (1, 2))


def test_a_trace_that_is_cut_short_warns(patrol: Path) -> None:
    whole = patrol.read_bytes()
    Path("short.mcap").write_bytes(whole[:len(whole) // 2])
    with pytest.warns(afield.DataLossWarning):
        assert len(afield.Trace("short.mcap").poses("head")["t_s"]) > 0


def test_handles_are_freed(patrol: Path) -> None:
    # More than the library can hold at once.
    for _ in range(4200):
        afield.Trace(patrol)


def test_a_replay_comes_to_the_recorded_hash(patrol: Path) -> None:
    host = afield.Host.replay(patrol)
    assert host.step_to(float("inf")) == exported(patrol, "events")
    assert host.ended and host.ticks == 12 * 120
    assert f"final hash {host.hash}" in run("replay", patrol)
    last = exported(patrol, "state", "--at", 12, "--watch", "game")
    assert host.state() == {row["path"]: row["value"] for row in last}


@settings(deadline=None, max_examples=15, derandomize=True, database=None)
@given(st.integers(-100, 100), st.integers(-100, 100))
def test_a_pull_of_the_trigger_fires_wherever_one_stands(x_m: float, y_m: float) -> None:
    with afield.Host("empty") as host:
        head, gun = host.add_stream("head"), host.add_stream("gun")
        events = []
        for tick in range(60):
            host.push_pose(head, host.t_s, (x_m, y_m, 1.7), (0, 0, 0, 1))
            if tick in (40, 41):
                host.push_button(gun, host.t_s, 0, tick == 40)
            events += host.step()
        assert [event["tick"] for event in events if event["event"] == "fired"] == [40]
        assert host.poses()["player1/head"]["position_m"] == pytest.approx([x_m, y_m, 1.7])
        assert host.violations() == [] and host.scene()["hud"]


def test_the_manuals_examples_run(patrol: Path) -> None:
    Path("walk.mcap").write_bytes(patrol.read_bytes())
    *examples, served = examples_in("python.md")
    for example in examples:
        exec(example, {"__name__": "example"})

    heights_m = np.where((TIMES_S > 1) & (TIMES_S < 2), 0.8, 1.7)
    duck = afield.Samples("head", t_s=TIMES_S, position_m=np.outer(heights_m, [0, 0, 1]))
    for source in ("import afield\n" + served, examples_in("other-engines.md")[0]):
        Path("duck.mcap").unlink(missing_ok=True)
        afield.write_trace("duck.mcap", duck, game={"name": "limbo"})
        run("replay", "duck.mcap", "--game", game_of(source), "--update")
        trace = afield.Trace("duck.mcap")
        ducks_s = [event["t_s"] for event in trace.events() if event["event"] == "ducked"]
        assert ducks_s == [pytest.approx(1, abs=0.1)]
        assert trace.poses("head")["position_m"][-1, 2] == pytest.approx(1.7, abs=0.01)


def test_a_game_may_print_and_use_numpy() -> None:
    game = game_of("""
import os, sys, afield
game = afield.Lockstep("noisy", events={"seen": ["at_m", "count"]}, content={"count": 1})
assert "numpy" not in sys.modules
import numpy as np
for tick in game:
    print("tick", tick["tick"])
    os.write(1, b"from a library\\n")
    game.emit("seen", at_m=np.ones(3), count=np.int32(game.content["count"]))
    game.state["x"] = float("nan") if tick["tick"] == 2 else 0
""")
    said = run("simulate", "stroll", "--game", game, "-o", "a.mcap", status=1)
    assert "crashed in tick 2" in said and "not JSON compliant" in said
    seen = afield.Trace("a.mcap").events()[-1]
    assert (seen["tick"], seen["at_m"], seen["count"]) == (1, [1, 1, 1], 1)
