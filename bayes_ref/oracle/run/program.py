"""A candidate in any language: one line of JSON to it, and one line back."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from ...errors import BayesRefError, show
from ..problem import Problem
from ..subjects.record import Settings
from ..wire import strict_json, with_infinities
from .runner import Outcome, Runner, can_handle_signals, read_output

PROTOCOL = 1
_LONGEST_LINE = 1 << 26  # bytes, so that a reply without an end cannot fill the memory
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Program(Runner):
    """A running program. One that dies, hangs or talks nonsense is started afresh."""

    def __init__(self, command: Sequence[str], varied: Sequence[str], timeout: float) -> None:
        super().__init__(
            Settings._fields, timeout
        )  # a request holds every option that its case varies
        self.command, self.varied = list(command), varied
        self._process: subprocess.Popen[bytes] | None = None

    @contextmanager
    def started(self) -> Iterator[Program]:
        """Keep the program running for the length of the block, however that ends."""
        self._start()
        with ExitStack() as afterwards:
            for number in _ENDINGS if can_handle_signals() else ():
                if signal.getsignal(number) == signal.SIG_DFL:
                    afterwards.callback(signal.signal, number, signal.signal(number, self._end))
            afterwards.callback(self._stop, patience=1)
            yield self

    def _end(self, number: int, frame: object) -> None:
        """The program has its own session, so a signal that ends us would not reach it."""
        if self._process:
            _kill(self._process)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    def __call__(self, problem: Problem) -> Outcome:
        line = self._ask(self.code(problem).encode() + b"\n", self.time_for(problem))
        if line is None:
            return self._broke(f"{self.timed_out(problem)}, and flush each reply")
        if not line:
            return Outcome(None, "broke", f"ended with status {self._stop(1)} and no reply")
        try:
            reply = json.loads(line)
            if reply.get("error") is not None:
                return Outcome(None, "raised", str(reply["error"]), "an error")
            result, has_labels = reply["result"], problem.has_own_labels
            result = result if has_labels else with_infinities(result)
            return read_output(result, has_labels=has_labels)
        except (ValueError, KeyError, AttributeError, RecursionError):
            said = show(line.decode(errors="replace").strip())
            return self._broke(
                f'replied {said}, not {{"result": ...}} or {{"error": ...}}; '
                "write anything else to standard error"
            )

    def code(self, problem: Problem) -> str:
        """Return the request."""
        return strict_json(
            {
                "version": PROTOCOL,
                "subject": problem.subject.name,
                "output": problem.output,
                "dtype": problem.dtype.name,
                "inputs": dict(problem.inputs),
                "options": problem.all_options(self.varied),
            }
        )

    def _ask(self, request: bytes, seconds: float) -> bytes | None:
        """Return the reply, nothing if the program ended, or None if time ran out."""
        process = self._process or self._start()
        replies = []

        def exchange() -> None:  # in a thread, since the write can block as well as the read
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                process.stdin.write(request)
                process.stdin.flush()
            with suppress(OSError, ValueError):
                replies.append(process.stdout.readline(_LONGEST_LINE))

        thread = threading.Thread(target=exchange, daemon=True)
        thread.start()
        thread.join(seconds)
        return None if thread.is_alive() else b"".join(replies)

    def _broke(self, detail: str) -> Outcome:
        self._stop(patience=0)
        return Outcome(None, "broke", detail)

    def _start(self) -> subprocess.Popen[bytes]:
        try:
            self._process = subprocess.Popen(
                self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise BayesRefError(
                f"cannot start {self.command[0]!r}: {error.strerror}; "
                "give a program after --, or module:function"
            ) from None
        return self._process

    def _stop(self, patience: float) -> int | None:
        """End the program and whatever it started, and return its exit status."""
        if (process := self._process) is None:
            return None
        # Closing a pipe waits for any thread that is stuck in it, so it too is done aside.
        closer = threading.Thread(target=_close, args=(process,), daemon=True)
        closer.start()
        with suppress(subprocess.TimeoutExpired):
            process.wait(patience)
        _kill(process)
        self._process, status = None, process.wait()
        closer.join(1)
        return status


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _close(process: subprocess.Popen[bytes]) -> None:
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
