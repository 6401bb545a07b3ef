"""Long work reports its steps here. The library itself does nothing with them.

The command line draws bars. The server lets other requests run between two steps, and stops
work there that nobody waits for.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
_display: ContextVar["Progress | None"] = ContextVar("progress", default=None)
_on_step: ContextVar[Callable[[], None] | None] = ContextVar("on_step", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Draw a bar on stderr for each `track` inside, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    with _bars() as display:
        token = _display.set(display)
        try:
            yield
        finally:
            _display.reset(token)


@contextmanager
def between_steps(call: Callable[[], None]) -> Iterator[None]:
    """Have each `step` of this thread make the call, which may wait or raise."""
    token = _on_step.set(call)
    try:
        yield
    finally:
        _on_step.reset(token)


def step() -> None:
    """Other work may run here, or this work may end. So hold no lock, and no shared state."""
    if call := _on_step.get():
        call()


def steps(items: Iterable[T]) -> Iterator[T]:
    """A `step` before each item, and no bar."""
    for item in items:
        step()
        yield item


def track(items: Iterable[T], description: str, expected: int | None = None) -> Iterator[T]:
    """`steps` with a bar. `expected` is how many items there are, where they have no length."""
    display = _display.get()
    if display is None:
        yield from steps(items)
        return
    total = len(items) if isinstance(items, Sized) else expected
    task = display.add_task(description, total=total)
    try:
        for done, item in enumerate(steps(items), start=1):
            yield item
            display.update(task, advance=1, total=total and max(total, done + 1))
    finally:
        display.remove_task(task)


def _bars() -> "Progress":
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class Rate(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            rate = task.completed / task.elapsed if task.elapsed else 0
            return Text(f"{task.completed:,.0f} at {rate:,.{0 if rate >= 10 else 1}f}/s")

    return progress.Progress(
        *progress.Progress.get_default_columns(),
        Rate(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
