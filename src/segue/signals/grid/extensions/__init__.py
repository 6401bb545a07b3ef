"""The extensions of the entity grid, which `--features` names."""

from collections.abc import Iterable

from segue.core.errors import SetupError
from segue.languages import Language
from segue.signals.grid.extensions.discourse_roles import DiscourseRoles
from segue.signals.grid.extensions.entity_specific import EntitySpecific
from segue.signals.grid.extensions.extension import Extension
from segue.signals.grid.extensions.fields import Fields
from segue.signals.grid.extensions.related_entities import RelatedEntities
from segue.signals.grid.extensions.sentence_vectors import SentenceVectors
from segue.signals.grid.extensions.surface_cues import Cues

__all__ = ["EXTENSIONS", "Extension", "find_extensions"]

_KINDS: list[type[Extension]] = [
    EntitySpecific,
    DiscourseRoles,
    RelatedEntities,
    Fields,
    Cues,
    SentenceVectors,
]
EXTENSIONS = {kind.name: kind for kind in _KINDS}


def find_extensions(names: Iterable[str], language: Language) -> list[type[Extension]]:
    """In one fixed order. `auto` alone stands for all that the language has."""
    usable = [name for name, kind in EXTENSIONS.items() if kind.supports(language)]
    wanted = set(names) - {"none"}
    for name in sorted(wanted - {"auto", *usable}):
        cause = f"{language.name} has no" if name in EXTENSIONS else "there is no"
        raise SetupError(
            f"{cause} feature {name!r}; choose from {', '.join(usable)}, auto and none"
        )
    return [EXTENSIONS[name] for name in usable if name in wanted or wanted == {"auto"}]
