"""What a question tells the grader. Each thing is read when it is first needed."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import squeeze, tidy
from pytest_physics.grading.parsing.remarks import senses_in
from pytest_physics.grading.parsing.symbols import symbols_in
from pytest_physics.grading.parsing.units import StatedUnit, Unit, named_units, read_stated_unit
from pytest_physics.grading.parsing.values import Formula, read_value
from pytest_physics.grading.parsing.words import any_has, read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import LABELS, QUANTITIES, UNITS, Role, any_of, finder, pattern, stem

MAX_QUESTION = 4_000  # Only a question's last characters are read.
MAX_OPTION = 300

_OPTION = regex(r"(?<![^\s,;。$])(?:[(\[](?:\\mathrm\{)?([A-Ja-j])\}?[)\]]|([A-J])[).:．、：])")
_SENTENCE_END = regex(r"(?s).*(?:[.?]\s+(?=\S)|[。？](?!\s*$))")
_RATE = regex(rf"{pattern(Role.PER)} ?([a-z]+|{any_of(UNITS)})")
_NAME = regex(any_of([*QUANTITIES, *LABELS]))


class Question:
    def __init__(self, text: str) -> None:
        self.text = text[-MAX_QUESTION:]
        self.lowered = self.text.lower()

    @cached_property
    def options(self) -> dict[str, str]:
        """The options that it lists, by capital letter."""
        options: dict[str, str] = {}
        marks = list(_OPTION.finditer(self.text))
        for mark, end in zip(marks, [*(later.start() for later in marks[1:]), None], strict=False):
            letter = (mark[1] or mark[2]).upper()
            if letter == "A":
                options.clear()
            if ord(letter) == ord("A") + len(options):
                options[letter] = self.text[mark.end() : end].strip().partition("\n")[0][:MAX_OPTION].strip(' ",;')
        return options if len(options) > 2 else {}

    @cached_property
    def request(self) -> str:
        """The text from the first sentence that asks for something, or else the last sentence."""
        asks = finder(Role.ASKS).search(self.text)
        given = _SENTENCE_END.match(self.text, 0, asks.end() if asks else len(self.text))
        request = self.text[given.end() :] if given else self.text
        first_option = _OPTION.search(request) if self.options else None
        return request[: first_option.start()] if first_option and first_option.start() else request

    @cached_property
    def units(self) -> list[StatedUnit]:
        return named_units(self.request)

    @cached_property
    def per(self) -> Unit | None:
        """The hour in "how much evaporates per hour?"."""
        rate = _RATE.search(self.request)
        stated = rate and read_stated_unit(rate[1])
        return stated.unit if stated else None

    @cached_property
    def symbols(self) -> frozenset[str]:
        return symbols_in(tidy(self.text))

    @cached_property
    def definitions(self) -> dict[str, str]:
        """The formula for each symbol that it equates with just one, and not as a case such as "at x = L/2"."""
        given: dict[str, list[str]] = {}
        for before, word in pairwise(read_words(tidy(self.text))):
            name, *values = re.split("[=≈]", word.text)
            if values and name_of(name):
                is_case = before.has(Role.CONDITION, Role.IF, Role.OR, Role.NEGATION, Role.WHETHER)
                given.setdefault(name_of(name), []).extend([""] if is_case else values)
        formulas = {name: values[0].strip() for name, values in given.items() if len(values) == 1}
        return {name: text for name, text in formulas.items() if isinstance(read_value(text), Formula) and text}

    @cached_property
    def meanings(self) -> dict[str, str]:
        """The kind of quantity that it names before each symbol: "tension T"."""
        pairs = pairwise(read_words(tidy(self.text)))
        return {name_of(b.text): QUANTITIES[a.text] for a, b in pairs if a.text in QUANTITIES and name_of(b.text)}

    @cached_property
    def asked_names(self) -> set[str]:
        """The words for quantities, and for labels such as "initial", in its request."""
        return {name.lower() for name in _NAME.findall(self.request)}

    @cached_property
    def asked_quantities(self) -> set[str]:
        return {QUANTITIES[name] for name in self.asked_names if name in QUANTITIES}

    @cached_property
    def asks_for_change(self) -> bool:
        said = read_words(self.request)
        is_directed = senses_in(said) & {"increase", "decrease", "absorbed", "released"}
        return bool(is_directed) or any_has(said, Role.OTHER_CASE) or self.asks(Role.ASKS_CHANGE)

    def asks(self, *roles: Role) -> bool:
        return bool(finder(*roles).search(self.request))

    def mentions(self, role: Role) -> bool:
        return bool(finder(role).search(self.text))

    def has_mathematics(self, squeezed: str) -> bool:
        return squeezed in squeeze(tidy(self.request))

    def has(self, phrase: str) -> bool:
        return has_phrase(self.lowered, phrase)


def has_phrase(lowered: str, phrase: str) -> bool:
    """Whether some word of the text starts as the phrase does, whatever its ending."""
    start = stem(phrase.lower())
    position = lowered.find(start)
    while position >= 0 and start.isascii():
        word = "".join(takewhile(str.isalpha, lowered[position : position + 8]))
        is_another = len(start) < 4 and word[len(start) + 1 :] and stem(word) != start  # "car" in "carbon"
        if not lowered[position - 1 : position].isalpha() and not is_another:
            break
        position = lowered.find(start, position + 1)
    return position >= 0


read_question = lru_cache(maxsize=2048)(Question)
NO_QUESTION = Question("")
