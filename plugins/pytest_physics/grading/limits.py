"""Bounds on what the rules read. Work is counted in steps, not seconds, so a verdict is the same on any machine."""

from dataclasses import dataclass

MAX_LENGTH = 2_000  # A longer answer or gold is compared only as a string.
MAX_WORKING = 20_000  # How many characters before an answer are searched for its words, and for another problem.
MAX_NEAR = 500  # How many on either side are searched for another result, a unit or a symbol's meaning.
MAX_PARTS = 16
MAX_STEPS = 30_000


class TooMuchWorkError(Exception):
    """The budget has no steps left."""


@dataclass(slots=True)
class Budget:
    steps_left: int = MAX_STEPS

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooMuchWorkError
