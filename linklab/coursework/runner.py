"""Run a submission's cells in a process of their own, within limits of time and memory."""

import builtins
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import matplotlib.font_manager
import psutil

from linklab.coursework.submission import Step
from linklab.coursework.surroundings import environment, visible_files

TIMEOUT, MEMORY, CRASH, NOT_RUN = "timed out", "out of memory", "crashed", "not run"
MAX_FAULTS = 15  # cells that hang or crash before the rest of a notebook is given up
GRACE = 2  # seconds in which an interrupted cell must stop
LONGEST_QUEUE = 1  # seconds without a processor, after which a cell is taken to be asleep
MAX_REPLY = 50_000_000  # bytes


@dataclass(frozen=True)
class Limits:
    seconds: float  # for one cell
    megabytes: float
    trust: bool = False  # whether to run without confinement
    private: tuple[Path, ...] = ()  # kept from view, even if they lie among Python's files
    stop: Event = field(default_factory=Event)  # set when the instructor presses Ctrl-C

    @cached_property
    def visible(self) -> dict[str, list[str]]:
        return visible_files(self.private)


def run_steps(steps: list[Step], limits: Limits, files: Mapping[str, Path] = {}) -> list[dict]:
    """Each step's outcome, with copies of the files at hand under their names.

    After a crash, a new process replays the cells before it.
    """
    outcomes: list[dict] = []
    faults: set[int] = set()
    hung: set[str] = set()  # questions
    while len(outcomes) < len(steps) and len(faults) < MAX_FAULTS:
        with TemporaryDirectory(prefix="linklab-", ignore_cleanup_errors=True) as scratch:
            worker = Worker(Path(scratch), limits)
            try:
                for name, path in files.items():
                    shutil.copyfile(path, Path(scratch, "work", name))
                for number, step in enumerate(steps):
                    if number in faults:
                        continue
                    # An endless loop would otherwise use the whole limit in each of its tests.
                    has_hung = step.role != "own" and step.question in hung
                    outcome = worker.run(step, limits.seconds / (4 if has_hung else 1))
                    if step.role != "own" and outcome.get("error") == TIMEOUT:
                        hung.add(step.question)
                    if number == len(outcomes):
                        outcomes.append(outcome)
                    if outcome.get("error") in (TIMEOUT, MEMORY, CRASH):
                        faults.add(number)
                        if not worker.is_usable or len(faults) == MAX_FAULTS:
                            break
            finally:
                worker.close()
    if limits.stop.is_set():  # what looks like a crash may have been the Ctrl-C
        raise KeyboardInterrupt
    return outcomes + [{"error": NOT_RUN}] * (len(steps) - len(outcomes))


class Worker:
    """A running `worker` process, in a scratch folder and with an environment of its own."""

    def __init__(self, scratch: Path, limits: Limits) -> None:
        self.limits, self.is_usable = limits, True
        self.reader = ThreadPoolExecutor(1)
        (scratch / "work").mkdir()
        for fonts in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):
            shutil.copy(fonts, scratch)  # saves each submission a search for fonts
        self.process = psutil.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", "linklab.coursework.worker"],
            cwd=scratch / "work",
            env=environment(scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Out of reach of Ctrl-C, on POSIX and Windows: it would pass for the student's crash.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        try:
            rules = None if limits.trust else {**limits.visible, "scratch": str(scratch)}
            if fault := self._watch(self._send(rules, ["private", ""]), 60):
                advice = "Raise --memory-limit." if fault == MEMORY else "Install Link Lab again."
                raise ValueError(f"The Python that runs submissions {fault} as it began. {advice}")
        except BaseException:
            self.close()
            raise

    def run(self, step: Step, seconds: float) -> dict:
        # Our own set-up pays for the imports, so a tight limit on students does not bind it.
        seconds = max(seconds, 60) if step.role == "private" else seconds
        reply = self._send([step.role, step.code])
        fault = self._watch(reply, seconds)
        if fault is None and reply.result().get("error") != "MemoryError":
            return reply.result()
        self.is_usable = False
        if fault == TIMEOUT and os.name == "posix":  # an interrupt keeps what the cell has defined
            with suppress(psutil.Error):
                self.process.send_signal(signal.SIGINT)
                self.is_usable = self._watch(reply, GRACE) is None
        return {"error": fault or MEMORY}

    def _send(self, *messages: object) -> Future:
        def exchange() -> dict:
            self.process.stdin.write("".join(json.dumps(each) + "\n" for each in messages).encode())
            self.process.stdin.flush()
            return _checked(json.loads(self.process.stdout.readline(MAX_REPLY)))

        return self.reader.submit(exchange)

    def _watch(self, reply: Future, seconds: float) -> str | None:
        """Wait for the reply, or return the fault that prevents it.

        A cell is charged for computing and for sleeping, but not for queueing for a processor,
        so a busy machine costs no marks.
        """
        spent, clock, used = 0.0, time.monotonic(), sum(self._family_times([self.process]))
        last_turn = clock
        while not wait([reply], timeout=0.1).done:
            if self.limits.stop.is_set():
                raise KeyboardInterrupt
            if self.process.poll() is not None:
                return CRASH
            with suppress(psutil.Error):  # a process may end while it is being measured
                family = [self.process, *self.process.children(recursive=True)]
                if sum(each.memory_info().rss for each in family) > self.limits.megabytes * 1e6:
                    return MEMORY
                now, now_used = time.monotonic(), sum(self._family_times(family))
                last_turn = now if now_used > used else last_turn
                if psutil.LINUX:  # which alone says whether an idle process is waiting its turn
                    is_queued = any(each.status() in ("running", "disk-sleep") for each in family)
                else:
                    is_queued = now - last_turn < LONGEST_QUEUE
                # The cap forgives the time that a laptop spent suspended.
                spent += max(now_used - used, 0 if is_queued else min(now - clock, 0.1), 0)
                clock, used = now, now_used
            if spent > seconds:
                return TIMEOUT
        return CRASH if reply.exception() else None

    @staticmethod
    def _family_times(family: list[psutil.Process]) -> list[float]:
        with suppress(psutil.Error):
            return [sum(each.cpu_times()[:4]) for each in family]
        return []

    def close(self) -> None:
        """End the process and all that it started."""
        with suppress(psutil.Error):
            for each in [*self.process.children(recursive=True), self.process]:
                each.kill()
        with suppress(AttributeError, OSError):  # on POSIX, also children that lost their parent
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.reader.shutdown(wait=False)


def _checked(reply: dict) -> dict:
    """The parts of a reply that make sense. The student's code could have written any of it."""
    kinds = {"error": str, "line": int, "points": float, "printed": str, "warned": bool}
    outcome = {key: reply[key] for key in kinds if isinstance(reply.get(key), kinds[key])}
    if "error" in reply and not hasattr(builtins, outcome.get("error", "")):
        outcome["error"] = "Exception"
    if "figures" in reply:
        outcome["figures"] = [f"data:image/png;base64,{png}" for png in reply["figures"]]
    return outcome
