import threading
from functools import partial

import pytest

import segue
from segue.progress import step
from segue.server import turns
from segue.server.turns import Ticket, Turns
from tests import texts


@pytest.fixture(autouse=True)
def a_turn_at_every_step(monkeypatch):
    monkeypatch.setattr(turns, "_SHORTEST_TURN", 0)
    monkeypatch.setattr(turns, "_LONGEST_SETBACK", 0)


def in_turns(works):
    """Their results. All are in line before the first takes a step, and none may block."""
    line, results = Turns(), {}
    tickets = [Ticket(allowed_seconds=600) for _ in works]

    def run(index):
        results[index] = line.run(tickets[index], works[index])

    def start_all():
        for thread in threads:
            thread.start()
        while len(line._waiting) < len(works):
            threads[0].join(0.001)

    threads = [threading.Thread(target=run, args=[i], daemon=True) for i in range(len(works))]
    line.run(Ticket(600), start_all)
    for thread in threads:
        thread.join(60)
    return [results[index] for index in range(len(works))]


def test_a_model_that_is_paused_at_every_step_gives_the_same_answers(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 600)
    model = segue.load("fast")
    works = [partial(verb, text) for verb in (model.explain, model.order) for text in texts.ALL[:2]]
    assert in_turns(works) == [work() for work in works]


def test_a_turn_that_blocks_is_passed_over(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 0.05)
    lock = threading.Lock()

    def pause_with_the_lock():
        with lock:
            step()
        return "done"

    assert in_turns([pause_with_the_lock] * 2) == ["done", "done"]
