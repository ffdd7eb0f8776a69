"""What goes wrong, as Python's own exceptions and warnings."""

import re


def in_python_terms(text: str) -> str:
    """Spells the options that a message names as keyword arguments."""
    renamed = {"from": "from_", "with": "with_", "break": "breaks"}
    return re.sub(r"(?<![\w`-])--([a-z][a-z-]*)", lambda found: renamed.get(found[1], found[1].replace("-", "_")), text)


class _Error(ValueError):
    def __init__(self, message: str, help: str) -> None:
        super().__init__(message, help)
        self.help = in_python_terms(help)

    def __str__(self) -> str:
        return f"{in_python_terms(self.args[0])}\n  help: {self.help}"


class InputError(_Error):
    """The data cannot be used. `help` says what to do."""


class UsageError(_Error):
    """An option is out of range, or contradicts another. `help` says what to do."""


class CointWarning(UserWarning):
    """Something that the reader of a result should know. The result's `warnings` has its code."""
