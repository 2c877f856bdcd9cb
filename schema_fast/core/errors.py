"""The errors that users see."""


class InputError(Exception):
    """Something that the user gave cannot be used. The message names the cause."""


class ModelError(InputError):
    """A world model cannot be loaded or run."""
