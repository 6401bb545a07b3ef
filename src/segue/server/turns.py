"""Requests take turns. Each has a thread, but one runs at a time, from step to step of its work.

A request that has worked for t seconds goes back in line as if it came t seconds from now, or one
second at most. So short work overtakes long work, and long work still moves on.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock
from time import monotonic
from typing import TypeVar

from segue.progress import between_steps

T = TypeVar("T")
_SHORTEST_TURN, _LONGEST_SETBACK = 0.01, 1.0  # seconds
PATIENCE_SECONDS = 10
"""A turn with no step in so long is passed over, as it may be waiting for the others."""


class Stopped(BaseException):
    """Ends work at a step. It is no `Exception`, so that nothing takes it for a bad record."""


class OutOfTime(Stopped):
    pass


@dataclass(eq=False)
class Ticket:
    """One request's standing."""

    allowed_seconds: float
    worked_seconds: float = 0
    turn_began: float = 0
    is_stopped: bool = False
    called: Event = field(default_factory=Event)


class Turns:
    def __init__(self) -> None:
        self._lock = Lock()
        self._running: Ticket | None = None
        self._waiting: dict[Ticket, float] = {}

    def run(self, ticket: Ticket, work: Callable[[], T]) -> T:
        try:
            self._wait(ticket)
            with between_steps(partial(self._step, ticket)):
                return work()
        finally:
            with self._lock:
                self._waiting.pop(ticket, None)
                self._hand_on(ticket)

    def stop(self, ticket: Ticket) -> None:
        """From any thread. Work that has begun unwinds in a turn of its own, the very next."""
        with self._lock:
            ticket.is_stopped = True
            if ticket in self._waiting:
                self._waiting[ticket] = float("-inf")

    def _step(self, ticket: Ticket) -> None:
        turn = monotonic() - ticket.turn_began
        if ticket.is_stopped:
            raise Stopped
        if turn >= _SHORTEST_TURN:
            ticket.worked_seconds += turn
            if ticket.worked_seconds > ticket.allowed_seconds:
                raise OutOfTime
            self._wait(ticket)

    def _wait(self, ticket: Ticket) -> None:
        with self._lock:
            ticket.called.clear()
            self._waiting[ticket] = monotonic() + min(ticket.worked_seconds, _LONGEST_SETBACK)
            self._hand_on(ticket)
        while not ticket.called.wait(PATIENCE_SECONDS / 10):
            with self._lock:
                if self._running and monotonic() - self._running.turn_began > PATIENCE_SECONDS:
                    self._hand_on(self._running)
        if ticket.is_stopped:
            raise Stopped

    def _hand_on(self, ticket: Ticket) -> None:
        if self._running in (ticket, None):
            self._running = min(self._waiting, key=self._waiting.__getitem__, default=None)
            if self._running:
                del self._waiting[self._running]
                self._running.turn_began = monotonic()
                self._running.called.set()
