"""A candidate's time limit."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_TIME_OUTS = 2


class TimeIsUp(BaseException):
    """Not an Exception, so that the candidate's own handlers let it through."""


class Clock:
    """Allows ``seconds`` for each call, or any time if that is 0, and counts the time-outs."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._time_outs = seconds, 0

    @property
    def given_up(self) -> str:
        """Why the candidate should be called no more, or nothing."""
        return f"it timed out {self._time_outs} times" * (self._time_outs >= _MOST_TIME_OUTS)

    def timed_out(self) -> str:
        """Count one time-out, and describe it."""
        self._time_outs += 1
        return f"timed out after {self.seconds:g} s; raise --timeout if it needs longer"

    @contextmanager
    def alarm(self) -> Iterator[None]:
        """Interrupt Python code that takes too long, where the system has alarms."""
        in_main = threading.current_thread() is threading.main_thread()
        if not (self.seconds and in_main and hasattr(signal, "setitimer")):
            yield
            return
        before = signal.signal(signal.SIGALRM, _ring)
        signal.setitimer(signal.ITIMER_REAL, self.seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)


def _ring(*_: object) -> None:
    raise TimeIsUp
