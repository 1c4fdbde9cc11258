"""A table of named rewrites. The tests hold an example for each name."""

import re
from collections.abc import Callable

from pytest_physics.grading.patterns import regex

Replacement = str | Callable[[re.Match[str]], str]


class Rewrites:
    """A step is a pattern, its replacement and, optionally, characters of which any match needs at least one."""

    def __init__(self, **steps: tuple[str, Replacement] | tuple[str, Replacement, str]) -> None:
        self.steps = {name: (regex(step[0]), step[1]) for name, step in steps.items()}
        self._needs = [frozenset("".join(step[2:])) for step in steps.values()]

    def apply(self, text: str) -> str:
        """The text after each rewrite in turn."""
        characters = set(text)
        for (pattern, replacement), needs in zip(self.steps.values(), self._needs, strict=True):
            if (not needs or not needs.isdisjoint(characters)) and (changed := pattern.sub(replacement, text)) != text:
                text, characters = changed, set(changed)
        return text
