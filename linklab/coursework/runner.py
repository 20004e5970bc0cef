"""Run a submission's cells in a process of their own, within limits of time and memory."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import matplotlib.font_manager
import psutil

from linklab.coursework.submission import Step

TIMEOUT, MEMORY, CRASH, NOT_RUN = "timed out", "out of memory", "crashed", "not run"
MAX_FAULTS = 15  # cells that hang or crash before the rest of a notebook is given up
GRACE = 2  # seconds in which an interrupted cell must stop


@dataclass(frozen=True)
class Limits:
    seconds: float  # for one cell
    megabytes: float
    stop: Event = field(default_factory=Event)  # set when the instructor presses Ctrl-C


def run_steps(steps: list[Step], limits: Limits) -> list[dict]:
    """Each step's outcome. After a crash, a new process replays the cells before it."""
    outcomes: list[dict] = []
    faults: set[int] = set()
    hung: set[str] = set()  # questions
    while len(outcomes) < len(steps) and len(faults) < MAX_FAULTS:
        with TemporaryDirectory(prefix="linklab-", ignore_cleanup_errors=True) as scratch:
            worker = Worker(Path(scratch), limits)
            try:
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
            env=_environment(scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # or Ctrl-C would be recorded as the student's crash
        )
        if self._watch(self._send("private", ""), 60):
            self.close()
            raise ValueError("Python could not start within the limits. Raise --memory-limit.")

    def run(self, step: Step, seconds: float) -> dict:
        # Our own set-up pays for the imports, so a tight limit on students does not bind it.
        seconds = max(seconds, 60) if step.role == "private" else seconds
        reply = self._send(step.role, step.code)
        fault = self._watch(reply, seconds)
        if fault is None and reply.result().get("error") != "MemoryError":
            return reply.result()
        self.is_usable = False
        if fault == TIMEOUT and os.name == "posix":  # an interrupt keeps what the cell has defined
            with suppress(psutil.Error):
                self.process.send_signal(signal.SIGINT)
                self.is_usable = self._watch(reply, GRACE) is None
        return {"error": fault or MEMORY}

    def _send(self, role: str, code: str) -> Future:
        def exchange() -> dict:
            self.process.stdin.write(json.dumps([role, code]).encode() + b"\n")
            self.process.stdin.flush()
            return dict(json.loads(self.process.stdout.readline()))

        return self.reader.submit(exchange)

    def _watch(self, reply: Future, seconds: float) -> str | None:
        """Wait for the reply, or return the fault that prevents it.

        A cell is charged for computing and for sleeping, but not for queueing for a processor,
        so a busy machine costs no marks.
        """
        spent, clock, used = 0.0, time.monotonic(), sum(self._family_times([self.process]))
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
                # Only Linux says whether an idle process is waiting its turn.
                is_queued = psutil.LINUX and any(
                    each.status() in ("running", "disk-sleep") for each in family
                )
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


def _environment(scratch: Path) -> dict[str, str]:
    """What Python needs, and nothing else of the instructor's."""
    folders = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "MPLCONFIGDIR", "IPYTHONDIR"]
    threads = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
    return {
        **dict.fromkeys(folders, str(scratch)),
        **dict.fromkeys([*threads, "LINKLAB_QUIET", "PYTHONHASHSEED"], "1"),
        **{name: os.environ[name] for name in ["SYSTEMROOT", "LINKLAB_DATA"] if name in os.environ},
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(str(Path(folder).resolve()) for folder in sys.path if folder),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
