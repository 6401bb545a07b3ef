"""Long work reports its steps here. The library itself does nothing with them.

The command line draws bars. The server lets other requests run between two steps, and stops
work there that nobody waits for.
"""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from segue.core.errors import SegueWarning

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
_display: ContextVar["Progress | None"] = ContextVar("progress", default=None)
_on_step: ContextVar[Callable[[], None] | None] = ContextVar("on_step", default=None)
_listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Draw a bar on stderr for each `track` inside, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    with _bars() as display, ExitStack() as stack:
        if sys.stdout.isatty():
            stack.enter_context(redirect_stdout(_EndingBars(sys.stdout, display)))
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


@contextmanager
def hearing_progress(listener: Callable[[str, int, int], None]) -> Iterator[None]:
    """Each `track` of a known length tells its description, its items done and their total."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Segue's warnings from this work alone. Python's own catcher holds for the whole process,
    so it is put away while other work runs."""
    messages: list[str] = []
    on_step = _on_step.get()

    def note(message: Warning | str, category: type[Warning], *_: object) -> None:
        if issubclass(category, SegueWarning):
            messages.append(str(message))

    def catch() -> None:
        catcher.enter_context(warnings.catch_warnings(action="always", category=SegueWarning))
        warnings.showwarning = note  # type: ignore[assignment]

    def step_outside() -> None:
        if on_step:
            catcher.close()
            on_step()
            catch()

    with ExitStack() as catcher, between_steps(step_outside):
        catch()
        yield messages


def step() -> None:
    """Other work may run here, or this work may end. So hold no lock, and no shared state."""
    if call := _on_step.get():
        call()


def steps(items: Iterable[T]) -> Iterator[T]:
    """A `step` before each item, and no bar."""
    for item in items:
        step()
        yield item


def track(items: Iterable[T], description: str) -> Iterator[T]:
    """`steps` with a bar."""
    display, listener = _display.get(), _listener.get()
    total = len(items) if isinstance(items, Sized) else None
    if display is None:
        for done, item in enumerate(steps(items)):
            if listener and total:
                listener(description, done, total)
            yield item
        return
    task = display.add_task(description, total=total)
    try:
        for item in steps(items):
            yield item
            display.advance(task)
    finally:
        display.remove_task(task)
        display.refresh()  # or the next drawing erases what a pipe has printed meanwhile


class _EndingBars:
    """Standard output on a terminal. Its first use ends the bars, which are redrawn by erasing
    the last lines, whatever those hold."""

    def __init__(self, out: TextIO, display: "Progress") -> None:
        self._out, self._display = out, display

    def __getattr__(self, name: str) -> Any:
        if name in ("write", "writelines", "buffer") and self._display.live.is_started:
            self._display.stop()
            self._display.disable = True
        return getattr(self._out, name)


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
