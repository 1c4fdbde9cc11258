"""Which of a table's columns play each part, and which rows `where` keeps."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from pytest_physics.catalog.cells import cell_values
from pytest_physics.catalog.spec import Columns, Spec
from pytest_physics.catalog.tables.rows import Layout, as_text, column_name
from pytest_physics.core.errors import UsageError
from pytest_physics.core.templates import Prompt
from pytest_physics.core.text import some, suggest
from pytest_physics.core.values import Json

SOURCE_FILE = "source_file"
FIGURE_ROLES = ("image", "solution_image")
# Unless `columns:` maps one of these, a column of its name stays as the table has it, and need not be what it seems.
GRADING_ROLES = ("unit", "options", "tolerance", "points", "marking", "group", "cluster")
_FIGURE_WORDS = ("image", "figure", "picture", "diagram")
USUAL_NAMES = {
    "image": (*(word + end for word in _FIGURE_WORDS for end in ("", "s", "_path", "_file")), "file_name"),
    "solution_image": ("solution_image", "solution_images"),
}


class ColumnMap:
    """`origin` names the YAML file in messages."""

    def __init__(self, spec: Spec, origin: str) -> None:
        self._spec, self.origin = spec, origin
        self._templates: dict[str, Prompt] = {}
        self._lists: set[str] = set()
        self.mapped: dict[str, tuple[str, ...]] = {}  # the columns that `columns:` names for each part
        for role, given in spec.columns:
            if isinstance(given, list):
                self._lists.add(role)
                self.mapped[role] = tuple(map(column_name, given))
            elif given and ("{{" in given or "{%" in given):
                template = self._templates[role] = Prompt(given, f"{origin}: 'columns.{role}'")
                self.mapped[role] = tuple(sorted(map(column_name, template.variables)))
            elif given:
                self.mapped[role] = (column_name(given),)
        self.unmatched: list[str] = []  # a warning for each value of `where` that `kept` found in no row
        self.ignored = set(map(column_name, spec.ignore))
        self.switched_off = spec.columns.model_fields_set - self.mapped.keys() - {"question", "answer"}
        self.sources = {
            role: self._usual_names(role) for role in Columns.model_fields if role not in GRADING_ROLES
        } | self.mapped

    def layout(self, needed: Iterable[str]) -> Layout:
        """What a table must have. `needed` are the adapter's columns."""
        # A release may lack a column that only some variants use, but a column that a user names must be there.
        vital = ("id", "subset", "image") if self._spec.published else self.mapped.keys() - GRADING_ROLES
        required = []
        for role in dict.fromkeys(("question", "answer", *(role for role in self.mapped if role in vital))):
            names = tuple(name for name in self.sources[role] if name != SOURCE_FILE)
            # Of several tables, one may lack a column that a template uses.
            if names and (role in ("question", "answer") or role not in self._templates.keys() | self._lists):
                required.append(names)
        return Layout(
            required=[*required, *((name,) for name in needed)],
            vital_columns=[name for names in self.mapped.values() for name in names],
            figure_columns=self._plain_columns(*FIGURE_ROLES),
            picture_columns=self._plain_columns("image"),
            number_columns=self._plain_columns("answer", "tolerance", "points"),
            encoding=self._spec.encoding,
            sheet=self._spec.sheet,
            advice="" if self._spec.published else "; rename one, or map it under 'columns:' in the benchmark's YAML",
        )

    def require_columns(self, columns: Collection[str]) -> None:
        """Whatever the YAML file names must be a column of at least one table."""
        named = {f"columns.{role}": names for role, names in self.mapped.items() if self._must_exist(role)}
        named["ignore"] = () if self._spec.published else tuple(self.ignored)
        named["where"] = tuple(name for name in map(column_name, self._spec.where) if name not in self.mapped)
        for key, names in named.items():
            for name in names:
                if name not in columns:
                    raise UsageError(f"{self.origin}: '{key}': no column '{name}'; {suggest(name, sorted(columns))}")

    def cell(self, role: str, cells: Json) -> Any:
        """Raises SampleError where a template fails on this row."""
        if template := self._templates.get(role):
            # A template may call what it is given, so it gets no reader of figures.
            given = {name: cells.get(column_name(name), "") for name in template.variables}
            return as_text(template.evaluate({name: "" if callable(cell) else cell for name, cell in given.items()}))
        if role in self._lists:
            return [cells.get(name, "") for name in self.sources[role]]
        return next(filter(None, map(cells.get, self.sources[role])), "")

    def kept(self, rows: Sequence[Mapping[str, Any]]) -> list[bool]:
        """Whether each row meets `where`. Case and spacing do not matter, and one value of a list is enough."""
        kept = [True] * len(rows)
        for header, wanted in self._spec.where.items():
            found = [cell_values(row.get(column_name(header))) or [""] for row in rows]
            present = {_folded(value): value for values in found for value in values}
            asked = [value or "" for value in (wanted if isinstance(wanted, list) else [wanted])]
            folded = set(map(_folded, asked))
            left = sorted({value for values, keep in zip(found, kept, strict=True) if keep for value in values})
            kept = [keep and not folded.isdisjoint(map(_folded, each)) for each, keep in zip(found, kept, strict=True)]
            if rows and not any(kept):
                others = "" if folded.isdisjoint(present) else " that meets the other conditions"
                raise UsageError(
                    f"{self.origin}: 'where': no row{others} has '{header}' equal to {some(map(repr, asked)) or []}; "
                    + suggest(asked[0] if asked else "", filter(None, left))
                )
            self.unmatched += [
                f"'where': no row has '{header}' equal to {value!r}; {suggest(value, filter(None, present.values()))}"
                for value in asked
                if value and _folded(value) not in present
            ]
        return kept

    def _usual_names(self, role: str) -> tuple[str, ...]:
        names = () if role in self.switched_off else USUAL_NAMES.get(role, (role,))
        return tuple(name for name in names if name not in self.ignored or role in ("question", "answer"))

    def _plain_columns(self, *roles: str) -> list[str]:
        return [name for role in roles if role not in self._templates for name in self.sources.get(role, ())]

    def _must_exist(self, role: str) -> bool:
        return not self._spec.published or role in self._templates or role in self._lists or role in GRADING_ROLES


def _folded(value: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", value).casefold().split()).removesuffix(".0").removesuffix(".")
