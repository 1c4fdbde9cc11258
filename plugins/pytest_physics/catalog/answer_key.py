"""What grading needs besides a gold's text: its parts, units, options, tolerance, points and marking scheme."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, islice
from typing import Any

from pytest_physics.catalog.cells import (
    cell_items,
    cell_text,
    gold_parts,
    is_blank,
    point_figures,
    read_points,
    read_tolerance,
)
from pytest_physics.catalog.columns import ColumnMap
from pytest_physics.catalog.options import (
    first_option_number,
    gold_letters,
    lettered_gold,
    lists_options,
    names_options,
    option_columns,
    read_options,
    shows_options,
)
from pytest_physics.core.errors import UsageError
from pytest_physics.core.values import Json, Sample
from pytest_physics.grading.golds import is_unit, unboxed

MOST_LOOKED_AT = 500  # cells, to tell what a column holds
_LETTER_FROM_ZERO = '{{ {"0": "A", "1": "B", "2": "C", "3": "D", "4": "E"}.get(answer, answer) }}'
_UNIT_COLUMNS = ("unit", "units", "answer_unit", "answer_units")
_NO_UNIT = re.compile(r"(?i)|[-–—/1]|n/a|none|null|nan|no units?|unitless|dimensionless")


class AnswerKey:
    """A column of units or options is taken by its name only where the cells of `samples` bear the name out."""

    def __init__(
        self, columns: ColumnMap, names: Collection[str], samples: Sequence[Sample], unfiltered: Sequence[Sample]
    ) -> None:
        self._mapped, self._first_number = columns.mapped, None
        self.taken: dict[str, tuple[str, ...]] = {
            r: columns.mapped[r] for r in ("unit", "options") if r in columns.mapped
        }
        free = set(names) - columns.ignored - {name for each in columns.mapped.values() for name in each}
        decided = columns.mapped.keys() | columns.switched_off
        if "unit" not in decided:
            for name in (name for name in _UNIT_COLUMNS if name in free):
                if are_units((sample.row.get(name, "") for sample in samples), more_than=0.5):
                    self.taken.setdefault("unit", (name,))
        if "options" not in decided and (found := option_columns(free)):
            self.taken["options"] = found
            rows = ((sample.gold, options) for sample in samples if sample.gold and (options := self._options(sample)))
            lettered = [names_options(*row) for row in islice(rows, MOST_LOOKED_AT)]
            if 2 * sum(lettered) <= len(lettered):
                del self.taken["options"]
        if "options" in columns.mapped:
            pairs = [(each.gold, options) for each in unfiltered if each.gold and (options := self._options(each))]
            try:
                self._first_number = first_option_number(pairs)
            except ValueError as error:
                advice = f"give letters, as in answer: '{_LETTER_FROM_ZERO}' under 'columns:'"
                raise UsageError(f"{columns.origin}: {error}; {advice}") from None

    def completed(self, sample: Sample) -> Sample:
        """Raises ValueError, with the end of a sentence about the row."""
        found: Json = self._parts_units_and_points(sample)
        if "options" in self.taken:
            found |= self._choice(sample, found)
        if "tolerance" in self._mapped:
            found["tolerance"] = read_tolerance(sample.row["tolerance"])
        if "marking" in self._mapped:
            found["marking"] = _marking(sample.row["marking"])
        return replace(sample, **found) if found else sample

    def _cell(self, role: str, sample: Sample) -> Any:
        if role in self._mapped:
            return sample.row[role]
        cells = [sample.row.get(name, "") for name in self.taken.get(role, ())]
        return cells[0] if len(cells) == 1 else cells

    def _options(self, sample: Sample) -> dict[str, str]:
        return read_options(self._cell("options", sample))

    def _parts_units_and_points(self, sample: Sample) -> Json:
        items = cell_items(answer := sample.row["answer"])
        if items is None and "unit" not in self.taken and "points" not in self._mapped:
            return {}
        parts, units, worth = items or [], units_in(self._cell("unit", sample)), self._cell("points", sample)
        # Without quotes, [4.9, 5.1] may be a range or a vector.
        is_unquoted = parts and isinstance(answer, str) and not re.search("['\"]", answer)
        if is_unquoted and (len(parts) < 2 or len(parts) not in (len(units), len(point_figures(worth)))):
            parts = []
        has_several = len(units) > 1 or len(point_figures(worth)) > 1
        if has_several and items is None and len(typed := gold_parts(unboxed(sample.gold))) > 1:
            parts = typed
        if any(units) and len(units) > 1 and parts and len(units) != len(parts):
            raise ValueError(f"it has {len(units)} units, and its answer has {len(parts)} parts")
        points = read_points(worth, max(len(parts), 1)) if sample.gold or parts else []
        if any(parts) and not all(parts):  # a part with no gold cannot be graded
            units, points = _where_filled(units, parts), _where_filled(points, parts)
            parts = list(filter(None, parts))

        found: Json = {"points": tuple(points)} if points else {}
        if any(units):
            found["unit"] = tuple(units) if len(units) > 1 else units[0]
        if any(parts):
            found["parts"] = tuple(parts)
        elif items is not None and not any(items):
            found["gold"] = ""
        return found

    def _choice(self, sample: Sample, found: Json) -> Json:
        cell, is_mapped = self._cell("options", sample), "options" in self._mapped
        if not (options := read_options(cell)):
            is_filled = not is_blank(cell) and cell_items(cell) != []
            if is_filled and gold_letters(sample.gold) and not shows_options(sample.question):
                raise ValueError("its options cannot be read: give a list, or each after its letter, as in 'A. 2 m'")
            return {}
        is_lettered = gold_letters(sample.gold) or names_options(sample.gold, options)
        if not is_mapped and (not is_lettered or lists_options(sample.question, options)):
            return {}
        if not sample.gold:
            return {"options": options}
        parts = found.get("parts") or (sample.gold,)
        letters = ", ".join(lettered_gold(part, options, self._first_number) for part in parts)
        # Several right options are one answer. A gold that has letters keeps its text, by which baselines pair.
        return {
            "options": options,
            "gold": sample.gold if is_lettered else letters,
            "parts": (letters,) if is_lettered and "parts" in found else (),
            "unit": "",
            "points": (sum(found["points"]),) if "points" in found else (),
        }


def units_in(cell: Any) -> list[str]:
    """One unit, or one for each part. It is empty for a part that has none."""
    if (items := cell_items(cell)) is None:
        items = [cell_text(cell).strip()]
    return ["" if _NO_UNIT.fullmatch(text) else text for text in items]


def are_units(cells: Iterable[Any], *, more_than: float) -> bool:
    """Whether more than this share of the first cells that are filled read as units."""
    texts = list(islice((text for cell in cells for text in units_in(cell) if text), MOST_LOOKED_AT))
    # A course's units A, B and C, or I to V, are not amperes, coulombs and volts.
    may_be_numbering = all(re.fullmatch("[A-Z]|[IVX]+", text) for text in texts)
    possible = len(texts)
    for text in texts:
        if not reads_as_unit(text):
            possible -= 1
            if may_be_numbering or possible / len(texts) <= more_than:
                return False
    return bool(texts)


@lru_cache(maxsize=4096)
def reads_as_unit(text: str) -> bool:
    return len(text) < 200 and is_unit(text)


def _where_filled(values: list[Any], parts: list[str]) -> list[Any]:
    return list(compress(values, parts)) if len(values) == len(parts) else values


def _marking(cell: Any) -> str:
    """A list has a criterion an item. A list of lists has several schemes, for other ways to solve the problem."""
    if isinstance(cell, list) and any(isinstance(each, list) for each in cell):
        schemes = [scheme for each in cell if (scheme := _marking(each))]
        if len(schemes) > 1:
            schemes = [f"Scheme {number} of {len(schemes)}:\n{each}" for number, each in enumerate(schemes, 1)]
        return "\n\n".join(schemes)
    items = cell_items(cell)
    return cell_text(cell) if items is None else "\n".join(filter(None, items))
