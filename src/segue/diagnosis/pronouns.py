"""A "he" or "she" that could stand for two people: "her", after two women."""

from collections.abc import Iterator
from typing import NamedTuple

from segue.annotation.coreference.resolver import bundled_resolver
from segue.core.document import Mention, Role, Token
from segue.diagnosis.draft import Draft

_SEXES = ("masculine", "feminine")
_NO_ONE_NEW = ("appos", "poss", "attr", "oprd")
_LIKELY_A_PERSON, _MAY_BE, _SURELY = 0.6, 0.2, 0.8


class Person(NamedTuple):
    sentence: int
    words: str
    head: Token
    mention: Mention
    fit: float
    """The chance that it is of the pronoun's sex."""


class Ambiguity(NamedTuple):
    sentence: int
    pronoun: str
    rivals: list[Person]
    are_joined: bool
    """As in "Helen and Marta". Otherwise a reader takes the subject, and is mostly right."""


def ambiguities(draft: Draft) -> Iterator[Ambiguity]:
    for index, sentence in enumerate(draft.document.sentences):
        sexes = ((m, _sex(draft, sentence.tokens[m.head])) for m in sentence.mentions)
        mention, sex = next((pair for pair in sexes if pair[1]), (None, None))
        if not mention or not sex or draft.quoted[index]:
            continue
        own = [p for p in _people(draft, index, sex) if p.mention.end <= mention.head]
        before = (
            draft.document.sentences[index - 1].tokens
            if index in draft.paragraphs[index][1:]
            else ()
        )
        if any(_sex(draft, token) == sex for token in before):  # it goes on about the same one
            continue
        rivals = own or (list(_people(draft, index - 1, sex)) if before else [])
        rivals = list({person.head.lemma: person for person in rivals}.values())
        window = [*(() if own else before), *sentence.tokens[: mention.head]]
        named = " ".join(person.words for person in rivals).split()
        has_third = any(
            t.tag == "NNP" and t.dep.startswith("nsubj") and t.text not in named for t in window
        )
        if len(rivals) == 2 and not has_third:
            first, second = rivals
            are_joined = second.head.dep == "conj" and second.head.head == first.mention.head
            tokens = draft.document.sentences[second.sentence].tokens
            between = [token.text for token in tokens[first.mention.head : second.mention.head]]
            are_joined &= (
                bool({"and", "or"} & set(between)) and '"' not in draft.texts[first.sentence]
            )
            has_subject = any(person.mention.role == Role.SUBJECT for person in rivals)
            is_open = not has_subject or mention.role != Role.SUBJECT
            if are_joined or (is_open and not own and min(first.fit, second.fit) > _SURELY):
                yield Ambiguity(index, sentence.tokens[mention.head].text, rivals, are_joined)


def _sex(draft: Draft, token: Token) -> str | None:
    agreement = draft.language.pronouns.get(token.text.lower())
    return agreement if agreement in _SEXES else None


def _people(draft: Draft, index: int, sex: str) -> Iterator[Person]:
    sentence, resolver = draft.document.sentences[index], bundled_resolver(draft.language)
    for mention in sentence.mentions if resolver else ():
        head = sentence.tokens[mention.head]
        is_role = sentence.tokens[head.head].text == "as"
        if (
            mention.is_modifier
            or is_role
            or head.tag not in ("NN", "NNP")
            or head.dep in _NO_ONE_NEW
        ):
            continue
        words = [token.text for token in sentence.tokens[mention.start : mention.head + 1]]
        if head.text.isupper():  # "President and CEO"
            continue
        assert resolver
        chances = resolver.lexicon.gender((words[0] if head.tag == "NNP" else head.text).lower())
        person = chances[:2].sum()
        if person >= _LIKELY_A_PERSON and (fit := chances[_SEXES.index(sex)] / person) >= _MAY_BE:
            yield Person(index, " ".join(words), head, mention, float(fit))
