"""Segue's own error and warning."""


class SegueError(ValueError):
    """Something that the user can mend. The message names the cause."""


class SegueWarning(UserWarning):
    """The work went on, but its result may not be what the user expects."""


class SkippedFile(SegueWarning):
    """A file was passed over, or holds no records. A report lists these."""


class SetupError(SegueError):
    """A model, a pipeline or an option is at fault, so no record of a batch could succeed."""
