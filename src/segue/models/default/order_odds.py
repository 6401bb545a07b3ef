"""The default model's log odds of whole orders: the light tables, and pairs that it reads."""

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.models.default.evidence import ContextEvidence
from segue.models.default.places import plain_places
from segue.models.default.signals import read_signals
from segue.models.light.order_odds import PARTS, Parts

_EVERY_PAIR_UP_TO = 8
_PAIRS_A_SENTENCE = 4
_OF_PAIRS = ("context gain", "predecessor gain", "follows", "sense")


def order_signals(evidence: ContextEvidence, effort: float = 1) -> Parts:
    light = evidence.light.tables()
    parts: dict[str, dict[str, Floats]] = {part: {"light": getattr(light, part)} for part in PARTS}
    n, pairs = len(light), _pairs_to_read(light.follows, effort)
    measured = evidence.measured(pairs, plain_places(2))
    signals = read_signals(measured) | {
        "nats": measured["gain"] / 10,
        "follows": measured["follows"],
    }
    for name in (*_OF_PAIRS, "nats"):
        table = _filled(n, pairs, signals[name][:, 1])
        parts["follows"] |= {name: table, f"reversed {name}": table.T}
        parts["before"][name] = (table - table.T) * 2 / n
    # How much likelier a sentence is at a text's start than in its middle; and what no other
    # sentence leads up to, or follows from.
    parts["opens"]["gain"] = np.zeros(n)
    parts["opens"]["gain"][pairs[:, 0]] = signals["context gain"][:, 0]
    for name in ("context gain", "follows"):
        parts["opens"][f"mean {name}"] = parts["follows"][name].mean(axis=0)
        parts["closes"][f"mean {name}"] = parts["follows"][name].mean(axis=1)
    return {f"{part}: {name}": values for part in PARTS for name, values in parts[part].items()}


def _pairs_to_read(follows: Floats, effort: float) -> Ints:
    """Rows (earlier, later): for each sentence, those that the light tables would put after it."""
    n = len(follows)
    wanted = max(_PAIRS_A_SENTENCE, _EVERY_PAIR_UP_TO * (_EVERY_PAIR_UP_TO - 1) // n) * effort
    count = int(np.clip(round(wanted), 1, n - 1))
    merit = follows - follows.mean(axis=0) - np.diag(np.full(n, np.inf))
    later = np.argsort(-merit, axis=1, kind="stable")[:, :count]
    return np.column_stack([np.repeat(np.arange(n), count), later.ravel()])


def _filled(n: int, pairs: Ints, values: Floats) -> Floats:
    """A pair that was not worth reading counts as one of the poorer that were."""
    table = np.full((n, n), np.quantile(values, 0.3))
    table[pairs[:, 0], pairs[:, 1]] = values
    np.fill_diagonal(table, values.mean())
    return table
