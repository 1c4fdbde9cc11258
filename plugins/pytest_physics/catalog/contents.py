"""What a column seems to hold, told from its first cells: pictures, units or options."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from pytest_physics.catalog.answer_key import MOST_LOOKED_AT, are_units, units_in
from pytest_physics.catalog.cells import cell_items, cell_text, is_blank
from pytest_physics.catalog.options import gold_letters, read_options, shows_options

Rows = Sequence[Mapping[str, Any]]

_EMBEDDED = re.compile(r"""data:image/|(?:^|['"])(?:iVBORw0KGgo|/9j/4|R0lGOD|UklGR|\\x89PNG)""")
_FILE_NAME = re.compile(r"""(?i)\w\.(?:png|jpe?g|gif|bmp|webp|tiff?|svg)(?:\?\S*)?["')\]}>\s]*\Z""")
_OPTION_NAME = re.compile(r"option|choice|distractor|(?:incorrect|wrong)_answer|\Aop[a-e]\Z")


def holds_pictures(name: str, rows: Rows) -> bool:
    return any(is_picture(row[name]) for row in _filled(name, rows))


def holds_units(name: str, rows: Rows) -> bool:
    cells = [row[name] for row in _filled(name, rows)]
    if "unit" in name or "单位" in name:
        return are_units(cells, more_than=0.2)
    # Grades such as A and C, and codes such as EM, read as units too.
    units = (unit for cell in cells for unit in units_in(cell) if unit)
    return are_units(cells, more_than=0.8) and not all(unit.isupper() for unit in units)


def holds_options(name: str, rows: Rows) -> bool:
    """Those that the questions do not show. Each row has its `question` and `answer`."""
    filled, count = _filled(name, rows), 0
    for row in filled:
        cell, gold = row[name], cell_text(row["answer"])
        is_list = isinstance(cell, dict) or cell_items(cell) is not None or shows_options(cell_text(cell)[:2000])
        options = read_options(cell) if is_list and cell != row["answer"] else {}
        is_likely = len(options) > 2 and (gold_letters(gold) in options or gold in options.values())
        is_named = _OPTION_NAME.search(name) and not gold_letters(cell_text(cell)) and cell not in ("true", "false")
        if (is_likely or is_named) and not shows_options(cell_text(row["question"])):
            count += 1
    return 2 * count > len(filled)


def _filled(name: str, rows: Rows) -> Rows:
    return list(islice((row for row in rows if not is_blank(row.get(name))), MOST_LOOKED_AT))


def is_picture(cell: Any) -> bool:
    if isinstance(cell, list | dict):
        return any(map(is_picture, cell.values() if isinstance(cell, dict) else cell))
    if isinstance(cell, str):
        return bool(_EMBEDDED.search(cell[:200]) or _FILE_NAME.search(cell[-200:]))
    return bool(cell)  # bytes, or a reader of them
