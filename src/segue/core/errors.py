"""Segue's own error and warning."""

from collections.abc import Collection


class SegueError(ValueError):
    """Something that the user can mend. The message names the cause."""


class SegueWarning(UserWarning):
    """The work went on, but its result may not be what the user expects."""


class RecordWarning(SegueWarning):
    """Takes a record's id and a message. A command gives it once for all that share the message."""

    def __str__(self) -> str:
        return ": ".join(map(str, self.args))


class SkippedFile(SegueWarning):
    """A file was passed over, or holds no records. A report lists these."""


class SkippedShard(SkippedFile):
    """It seems to hold records of the corpus, so a command ends with status 1."""


class UnreadText(SkippedFile):
    """It is empty, or a document that Segue cannot read, so it does not pass `--fail-under`."""


class MalformedFile(SegueError):
    """Takes what is wrong with a file, and the parser's details, which the page leaves out."""

    def __str__(self) -> str:
        return ": ".join(map(str, self.args))


class LimitError(SegueError):
    """The input is past one of the limits on its size."""


class SetupError(SegueError):
    """A model, a pipeline or an option is at fault, so no record of a batch could succeed."""


def named(name: object, message: str) -> str:
    """The message after a record's or a file's name, which a reader's message has already."""
    file = str(name).rpartition(":")[0] or str(name)
    ends = ": " if len(file) > 3 else ":"  # an id such as "a" or "12" may start any sentence
    has_it = message.startswith(tuple(file + end for end in ends))
    return message if has_it else f"{name}: {message}"


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise SetupError(f"{option} must be one of {', '.join(choices)}, not {value!r}")


def damaged(model: object, cause: object) -> SetupError:
    return SetupError(f"the model in {model} is damaged: {cause}")
