"""What goes wrong, as Python's own exceptions and warnings."""


class _Error(ValueError):
    def __init__(self, message: str, help: str) -> None:
        super().__init__(message, help)
        self.help = help

    def __str__(self) -> str:
        return f"{self.args[0]}\n  help: {self.help}"


class InputError(_Error):
    """The data cannot be used. `help` says what to do."""


class UsageError(_Error):
    """An option is out of range, or contradicts another. `help` says what to do."""


class CointWarning(UserWarning):
    """Something that the reader of a result should know. The result's `warnings` has its code."""
