"""Brings a model that an earlier release saved up to date. Nothing else knows that it was old.

Format 1 had four kinds, `default`, `summary`, `context` and `context-summary`, for what is now
`weighted`. The values here are those that release 0.1.0 had in its code, and never change.
"""

from dataclasses import replace
from typing import Any

from segue.core.evidence import RULES_PREFIX
from segue.models.storage import ModelState, read_bundled
from segue.pretrained.rows import MINILM, SMOLLM

_QUICK = {
    "pairs": {"row": MINILM.pin, "definite_pieces": [1996, 2023, 2122, 2008, 2216]},
    "cohesion": {},
    "repetition": {},
    "paragraphs": {},
}
_READING = {"start": "Text:", "lead": "That is all.", "window": 448, "carried": 96}
_SLOW = {"context": {"row": SMOLLM.pin, "reading": _READING}, "pooled": {}, "structure": {}}
_GROUPS = _QUICK | _SLOW | {"sentences": {}, "source": {"row": MINILM.pin}}
_FAULTS = {
    "sentences": ("short sentence", "fragment"),
    "source": ("source gap", "source broken", "source goes back"),
}
_WEIGHTS: dict[str, dict[str, str | None]] = {
    "default": {"text": None},
    "summary": {"tables": None, "text": "text_alone", "source": "with_source"},
    "context": {"tables": None, "text": "context"},
    "context-summary": {"tables": None, "text": "context_alone", "source": "context_with_source"},
}
"""For each kind, the setting that held each set of weights. None is the top level."""


def migrated(state: ModelState) -> ModelState:
    if state.kind not in _WEIGHTS:
        return state
    old, weights = state.settings, {}
    for key, setting in _WEIGHTS[state.kind].items():
        own = old[setting] if setting else old
        new = _of_weighing(own["weighing"]) if "weighing" in own else _of_mixture(own["mixture"])
        new["signals"] = {name: weight for name, weight in new["signals"].items() if weight}
        new["groups"] += [g for g, names in _FAULTS.items() if new["signals"].keys() & set(names)]
        weights[key] = new | {"calibration": own["calibration"]}
    groups = {g: _GROUPS[g] for own in weights.values() for g in own["groups"]}
    kept = {key: own for key, own in old.items() if key in ("training", "sources")}
    # The rules' weights came with the package then. Training changed nothing that they read.
    rules = read_bundled("default" if "context" in groups else "light").arrays
    return replace(
        state,
        kind="weighted",
        settings={"groups": groups, "weights": weights, **kept},
        arrays=state.arrays | {n: a for n, a in rules.items() if n.startswith(RULES_PREFIX)},
    )


def _of_mixture(old: dict[str, Any]) -> dict[str, Any]:
    of_links = old.get("link_weights", {})
    return {
        "groups": list(_QUICK),
        "signals": old["weights"] | of_links,
        "emphasis": {
            n: old["weights"].get(n, 0) / weight for n, weight in of_links.items() if weight
        },
        "order": old["order_weights"],
        **{key: old[key] for key in ("typical_link", "link_slope", "least_move_gain")},
    }


def _of_weighing(old: dict[str, Any]) -> dict[str, Any]:
    def signed(values: dict[str, float]) -> dict[str, float]:
        """Faults were negated. Signals whose weight was zero are gone."""
        faults = {name for names in _FAULTS.values() for name in names}
        return {n: -v if n in faults else v for n, v in values.items() if old["weights"][n]}

    disorder = dict(old["disorder"])
    disorder["pair gain"] *= old["weights"]["pair link"]
    signals = signed(old["weights"]) | old["excuses"]
    return {
        "groups": list(_SLOW),
        "signals": signals,
        "typical": signed(old["typical"]),
        "plainly_low": signed(old["plainly_low"]),
        "disorder": disorder,
        "emphasis": {n: v for n, v in old["emphasis"].items() if n in (*signals, "disorder")},
        "aspects": ["flow", "wording", "repetition"],
        "order": {n.replace(": light", ": tables"): w for n, w in old["order_weights"].items()},
        "merits": {"nats": 0.45},
        **{key: old[key] for key in ("typical_link", "link_slope")},
    }
