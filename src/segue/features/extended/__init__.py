"""The extensions of the entity grid, which `--features` names."""

from collections.abc import Iterable

from segue.core.errors import SetupError
from segue.features.extended.cues import Cues
from segue.features.extended.discourse_roles import DiscourseRoles
from segue.features.extended.entity_specific import EntitySpecific
from segue.features.extended.extension import Extension
from segue.features.extended.fields import Fields
from segue.features.extended.related_entities import RelatedEntities
from segue.features.extended.sentence_vectors import SentenceVectors
from segue.languages import Language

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
