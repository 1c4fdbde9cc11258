"""Regular expressions that are compiled when first used. Compiling them all would take most of the import time."""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Called once for each method, which is then found on the instance."""
        setattr(self, name, method := getattr(re.compile(self.pattern, self._flags), name))
        return method


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))
