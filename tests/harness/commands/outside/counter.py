"""A game for `--game` that uses no library. It counts metres walked east, and can misbehave.

Usage: counter.py [HOW [TICK]]
"""

import json
import os
import signal
import subprocess
import sys
import time
from typing import Any

how = sys.argv[1] if len(sys.argv) > 1 else ""
when = int(sys.argv[2]) if len(sys.argv) > 2 else 0


def say(answer: Any) -> None:
    line = json.dumps(answer)
    print(f"\r\n{line}\r\n" if how == "airy" else line, flush=True)


def leave_descendants() -> None:
    """A child, and a grandchild that has lost its parent and left the session."""
    subprocess.Popen(["sh", "-c", "echo $$ >>pids; exec sleep 600"], stdout=subprocess.DEVNULL)
    daemon = "setsid sleep 600 & echo $! >>pids"
    subprocess.run(["sh", "-c", daemon], stdout=subprocess.DEVNULL, check=True)
    with open("pids", "a") as pids:
        print(os.getpid(), file=pids)


def misbehave() -> None:
    print("about to", how, file=sys.stderr, flush=True)
    if how == "raise":
        raise ValueError("no such door")
    if how == "segv":
        os.kill(os.getpid(), signal.SIGSEGV)
    if how == "quit":
        sys.exit(0)
    if how == "sleep":
        leave_descendants()
        open("asleep", "w").close()
        time.sleep(600)
    while how == "spin":
        pass
    while how == "flood":
        sys.stdout.write("x" * 4096)
    if how == "print":
        print("Loading level...", flush=True)
    if how == "twice":
        say({})
    if how == "typo":
        say({"event": []})


greeting = json.loads(input())
tuning = greeting.get("content", {"step_m": 1})
say({"name": "counter", "revision": 2 if how == "revised" else 1, "actions": ["fire"],
     "events": {"passed": ["metres"], "jumped": ["joy"]}, "content": {"step_m": 1}})
if how == "greet":
    print(json.dumps(greeting), file=sys.stderr)
if how == "litter":
    leave_descendants()
steps = 0
for line in sys.stdin:
    tick = json.loads(line)
    if how == "log":
        sys.stderr.write(line)
    if how == "fragile" and any(event["event"] == "tracking_lost" for event in tick["events"]):
        raise KeyError("head")
    if when and tick["tick"] == when:
        misbehave()
    events = []
    east_m, north_m, _ = tick["poses"]["player1/head"]["position_m"]
    if east_m >= (steps + 1) * tuning["step_m"]:
        steps += 1
        metres = steps + (1 if how in ("generous", "revised") else 0)
        events.append({"event": "passed", "subject": "player1", "metres": metres})
        if how == "gates":
            events[-1]["object"] = f"gate{abs(round(north_m * 1e9))}"
    state: dict[str, Any] = {"steps": steps, "doors": [{"open": steps > 2}]}
    if how == "undeclared":
        events.append({"event": "boom"})
    if how == "reordered":
        state = dict(reversed(state.items()))
    if how == "drift" and tick["tick"] >= 100:
        state["steps"] += 1
    if how == "random" and tick["tick"] >= 100:
        state["dice"] = os.urandom(8).hex()
    if how == "wide":
        state["dice"] = [2**53 + 1 if tick["tick"] == 100 else 2**63]
    if how == "long":
        state["long"] = ['"' + str(2**53 + 1), 0.1234567890123456789, 1e300, -(2**53), 2**70]
        state["as_javascript_prints_2_to_the_60"] = 1152921504606847000
    if how == "wide_field" and events:
        events[0]["metres"] = -(3**50)
    say({"events": events, "state": state})
if how == "linger" and steps:
    time.sleep(600)
if how == "dawdle" and steps:
    time.sleep(5.3)
sys.exit(3 if how == "sulk" else 0)
