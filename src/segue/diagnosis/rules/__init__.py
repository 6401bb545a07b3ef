"""One module for each rule. Each holds a `RULE`, and is found by being here."""

import pkgutil
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib import import_module

from segue.core.errors import SetupError
from segue.diagnosis.rule import Rule


@cache
def all_rules() -> dict[str, Rule]:
    modules = (
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return {module.RULE.id: module.RULE for module in modules}


def named_rules(names: Iterable[str]) -> set[str]:
    """The ids that the names stand for. `all` and `default` stand for several."""
    rules = all_rules()
    groups = {"all": list(rules), "default": [id for id in rules if rules[id].by_default]}
    groups |= {id: [id] for id in rules}
    ids: set[str] = set()
    for name in names:
        if name.lower() not in groups:
            close = get_close_matches(name, groups, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(groups)}"
            raise SetupError(f"there is no rule {name!r}; {hint}")
        ids.update(groups[name.lower()])
    return ids
