"""Chats, as the APIs of OpenAI, Anthropic and Google and the ShareGPT corpora write them."""

from collections.abc import Mapping
from typing import Any

from segue.core.errors import SegueError

CHAT_KEYS = ("messages", "conversations", "conversation", "contents")
_SPEAKER_KEYS = ("role", "from")
_CONTENT_KEYS = ("content", "value", "parts", "text", "refusal")
_ASSISTANTS = ("assistant", "gpt", "chatgpt", "model", "bot", "ai", "bard", "bing")
_SHOWN_PARTS = (None, "text", "output_text", "refusal")


def is_chat(value: object) -> bool:
    """A list of messages, one message, or the parts of one message's content."""
    if isinstance(value, Mapping):
        return any(key in value for key in _SPEAKER_KEYS)
    items = value[:3] if isinstance(value, list | tuple) else ()
    return any(isinstance(item, Mapping) and (is_chat(item) or "type" in item) for item in items)


def assistant_turns(chat: Any, name: str) -> tuple[str, ...]:
    """What the assistant said in each of its turns. Calls of tools and reasoning say nothing."""
    items = [chat] if isinstance(chat, Mapping) else chat
    messages = [item for item in items if isinstance(item, Mapping) and _speaker(item)]
    if isinstance(chat, Mapping) or not messages:  # named by a path, so it counts whoever spoke
        said = [_said(chat) if messages else _shown(items)]
    else:
        said = [_said(message) for message in messages if _speaker(message) in _ASSISTANTS]
    if not said:
        speakers = ", ".join(map(repr, list(dict.fromkeys(map(_speaker, messages)))[:10]))
        raise SegueError(f"{name!r} has no turn of the assistant, only of {speakers}")
    if not (turns := tuple(text for text in said if text is not None)):
        raise SegueError(f"the assistant writes no text in {name!r}")
    return turns


def ends_in_answer(chat: Any) -> bool:
    last = chat if isinstance(chat, Mapping) else chat[-1]
    return isinstance(last, Mapping) and _speaker(last) in _ASSISTANTS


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
