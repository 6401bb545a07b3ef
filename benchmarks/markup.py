"""Time and memory to find the sentences in each markup: ten times the input, over the usual."""

import time
import tracemalloc
from itertools import pairwise

from benchmarks.common import print_table
from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from segue.progress import between_steps
from segue.reading.record import Markup, Record

PROSE = "The kiln must warm {} or the clay cracks. It takes most of a day to do so.\nWe wait."
SECTIONS: dict[Markup, str] = {
    "plain": f"Kilns\n\n{PROSE.format('slowly')}\n\n- Load it.\n- Shut it.\n\n",
    "markdown": f"# Kilns\n\n{PROSE.format('*slowly*')}\n\n- Load it.\n\n```\nfire\n```\n\n",
    "mdx": f"# Kilns\n\n<Note a={{1}}>\n{PROSE.format('*slowly*')}\n</Note>\n\n- Load it.\n\n",
    "html": f"<h2>Kilns</h2><p>{PROSE.format('<b>slowly</b>')}<ul><li>Load it.</ul><pre>fire</pre>",
    "rst": f"Kilns\n=====\n\n{PROSE.format('*slowly*')}\n\n- Load it.\n\n.. note:: It is hot.\n\n",
    "latex": "\\section{Kilns}\n"
    + PROSE.format("\\emph{slowly}")
    + "\\begin{itemize}\\item Load it.\\end{itemize}\n\n",
}
USUAL_CHARACTERS = 20_000
AWKWARD: dict[str, tuple[Markup, str, str, int]] = {
    "`Go on. `": ("plain", "", "Go on. ", 150_000),
    "`1) and so on and`, a line each": ("plain", "It began with\n", "1) and so on and\n", 10_000),
    "carriage returns": ("plain", "", "\r", 100_000),
    "`![a` in Markdown": ("markdown", "", "![a", 40_000),
}


def seconds(text: str, markup: Markup) -> float:
    start = time.process_time()
    segment(Record(text=text, markup=markup), ENGLISH)
    return time.process_time() - start


def peak(text: str, markup: Markup) -> int:
    tracemalloc.start()
    segment(Record(text=text, markup=markup), ENGLISH)
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size


def longest_step(text: str, markup: Markup) -> float:
    """The seconds for which the server would keep another request waiting."""
    times = [time.process_time()]
    with between_steps(lambda: times.append(time.process_time())):
        segment(Record(text=text, markup=markup), ENGLISH)
    return max(after - before for before, after in pairwise([*times, time.process_time()]))


def growth(markup: Markup) -> list[str]:
    usual = SECTIONS[markup] * (USUAL_CHARACTERS // len(SECTIONS[markup]))
    small, large = (min(seconds(text, markup) for _ in range(2)) for text in (usual, usual * 10))
    memory = peak(usual * 10, markup) / peak(usual, markup)
    rate, step = len(usual) / small / 1000, longest_step(usual * 50, markup)
    return [markup, f"{rate:,.0f}", f"{large / small:.1f}", f"{memory:.1f}", f"{step:.2f}"]


def awkward(name: str) -> list[str]:
    markup, head, piece, count = AWKWARD[name]
    small, large = (seconds(head + piece * n, markup) for n in (count // 10, count))
    return [name, f"{count:,}", f"{large:.2f}", f"{large / small:.1f}"]


def main() -> None:
    header = ("markup", "thousand characters a second", "time", "memory", "longest step in 1 MB, s")
    print_table(header, map(growth, SECTIONS))
    print_table(("input", "times", "seconds", "over a tenth of it"), map(awkward, AWKWARD))


if __name__ == "__main__":
    main()
