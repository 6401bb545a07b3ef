"""Chats, as the APIs of OpenAI, Anthropic and Google, LangChain and ShareGPT write them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from segue.core.errors import SegueError
from segue.reading.model_output import answer_in, without_tags

CHAT_KEYS = ("messages", "conversations", "conversation", "contents")
_SPEAKER_KEYS = ("role", "from")
_CONTENT_KEYS = ("content", "value", "parts", "text", "refusal")
_ROLES = {
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "model", "bot", "ai"), "assistant"),
    **dict.fromkeys(("bard", "bing"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation", "function_call"), "tool"),
}
_LANGCHAIN_TYPES = ("human", "ai", "system", "tool", "function", "chat")
_SHOWN_PARTS = (None, "text", "input_text", "output_text", "refusal")
MOST_PROMPT_TURNS = 32


class Turn(NamedTuple):
    role: str
    """system, user, assistant or tool."""
    text: str


Prompt = tuple[Turn, ...]


def is_chat(value: object) -> bool:
    """A list of messages, one message, or the parts of one message's content."""
    if not isinstance(value, list | tuple):
        return _message(value) is not None
    return any(
        _message(item) or (isinstance(item, Mapping) and "type" in item) for item in value[:3]
    )


def answered_turns(chat: Any, name: str) -> tuple[Turn, ...]:
    """The chat as far as the assistant's last words. Calls of tools and reasoning say nothing."""
    if not isinstance(chat, list | tuple):  # named by a path, so it counts whoever spoke
        turns = [Turn("assistant", turn.text) for turn in turns_of(chat)]
    elif speakers := list(dict.fromkeys(map(_speaker, _messages(chat)))):
        if "assistant" not in map(_ROLES.get, speakers):
            listed = ", ".join(map(repr, speakers[:10]))
            raise SegueError(f"{name!r} has no turn of the assistant, only of {listed}")
        turns = turns_of(chat)
    else:
        turns = [] if (text := _shown(chat)) is None else [Turn("assistant", text)]
    while turns and turns[-1].role != "assistant":
        turns.pop()
    if not turns:
        raise SegueError(f"the assistant writes no text in {name!r}")
    return tuple(turns)


def turns_of(chat: object) -> list[Turn]:
    """Of a chat, or of a string, which the user said. Anything else has none."""
    if isinstance(chat, str):
        return [Turn("user", chat)]
    said = ((_ROLES.get(_speaker(message), "user"), _said(message)) for message in _messages(chat))
    return [Turn(role, text) for role, text in said if text is not None]


def as_prompt(turns: Sequence[Turn]) -> Prompt:
    """The latest turns that say something, without reasoning or a template's tokens."""
    said = (
        Turn(role, answer_in(text) if role == "assistant" else without_tags(text))
        for role, text in turns[-MOST_PROMPT_TURNS:]
    )
    return tuple(turn for turn in said if turn.text.strip())


def ends_in_answer(chat: Any) -> bool:
    return any(_ROLES.get(_speaker(last)) == "assistant" for last in _messages(chat)[-1:])


def _messages(chat: object) -> list[Mapping[str, Any]]:
    return list(filter(None, map(_message, chat if isinstance(chat, list | tuple) else [chat])))


def _message(item: Any) -> Mapping[str, Any] | None:
    """With its speaker under one of `_SPEAKER_KEYS`; None if it is no message."""
    if hasattr(item, "model_dump") and hasattr(item, "content"):  # an SDK's or LangChain's object
        item = item.model_dump()
    if not isinstance(item, Mapping):
        return None
    if _speaker(item):
        return item
    # LangChain's dumpd names a class, and its messages_to_dict puts the fields under "data".
    kind, fields = item.get("type"), _first(item, ("kwargs", "data")) or item
    if kind == "constructor" and isinstance(path := item.get("id"), list) and path:
        kind = path[-1]
    kind = str(kind).removesuffix("Chunk").removesuffix("Message").lower()
    is_message = kind in _LANGCHAIN_TYPES and isinstance(fields, Mapping) and "content" in fields
    return {"role": kind, **fields} if is_message else None


def _speaker(message: Mapping[str, Any]) -> str:
    return str(_first(message, _SPEAKER_KEYS) or "").strip().lower()


def _said(message: Mapping[str, Any]) -> str | None:
    content = _first(message, _CONTENT_KEYS)
    text = _shown(content if isinstance(content, list | tuple) else [content])
    calls_tool = message.get("tool_calls") or message.get("function_call")
    return None if calls_tool and not (text or "").strip() else text


def _shown(parts: Any) -> str | None:
    texts = [text for text in map(_text_of, parts) if isinstance(text, str)]
    if not texts:
        return None
    joined = texts[:1]
    for text in filter(None, texts[1:]):
        # A citation cuts a sentence into parts, which keep their spaces.
        runs_on = joined[-1][-1:].isspace() or text[0].isspace() or text[0] in ".,;:"
        joined += [text] if runs_on else ["\n\n", text]
    return "".join(joined)


def _text_of(part: object) -> object:
    if not isinstance(part, Mapping):
        return part
    if part.get("type") not in _SHOWN_PARTS or part.get("thought"):
        return None
    text = _first(part, ("text", "refusal"))
    return text.get("value") if isinstance(text, Mapping) else text


def _first(fields: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)
