"""Bring an answer and a gold to the same number of parts, where one only restates, bundles or adds to the other."""

from dataclasses import replace
from itertools import takewhile

from pytest_physics.core.verdict import Cause
from pytest_physics.grading.comparing.claims import compare_claims, compare_part
from pytest_physics.grading.comparing.conversion import are_alike
from pytest_physics.grading.comparing.rules import Rules, is_correct
from pytest_physics.grading.comparing.values import as_quantity, as_sure_quantity
from pytest_physics.grading.comparing.wording import change_in_wording
from pytest_physics.grading.parsing.names import is_name, name_of, names_clash, stem
from pytest_physics.grading.parsing.parts import Part, Parts, read_parts
from pytest_physics.grading.parsing.remarks import CHANGING, senses_in
from pytest_physics.grading.parsing.symbols import symbols_in
from pytest_physics.grading.parsing.values import BothSigns, Vector, read_value
from pytest_physics.grading.parsing.words import any_has, read_words
from pytest_physics.grading.vocabulary import Role, ends_with, finder


def regrouped(answer: Parts, gold: Parts, rules: Rules) -> tuple[Parts, Parts]:
    keyed = _without_comments(gold) or gold
    answer = _without_unkeyed(answer, {part.number for part in gold} - {part.number for part in keyed} - {""}, keyed)
    answer, gold = _without_restatements(answer, rules), _without_restatements(keyed, rules)
    if len(answer) != len(gold):
        answer, gold = _unpacked(answer, len(gold)), _unpacked(gold, len(answer))
    if len(answer) != len(gold):
        answer, gold = _with_definitions(answer, gold, is_gold=False), _with_definitions(gold, answer, is_gold=True)
    if len(answer) > len(gold) and not any(part.is_prose for part in gold):
        answer = _with_remarks_attached(answer)
    if len(answer) < len(gold) and any(part.is_prose for part in gold):
        if all(_is_direction(part) for part in gold if part.is_prose):
            gold = _with_remarks_attached(gold)
        elif len(apart := _with_remarks_apart(answer)) == len(gold):
            answer = apart
    return _with_shared_remarks(answer), _with_shared_remarks(gold)


def names_of(part: Part) -> list[str]:
    """The names to which a chain gives its value."""
    return list(takewhile(is_name, (side.text for side in part.sides[:-1])))


def _without_comments(gold: Parts) -> Parts:
    """Without "see the solution", and without all that a heading such as "Key idea:" opens."""
    kept, is_comment = [], False
    for part in gold:
        heading, colon, _ = part.text.partition(":")
        is_comment = bool(colon and ends_with(heading, Role.COMMENTARY)) or (is_comment and not part.separate)
        if not is_comment and not (
            part.is_prose and "," not in part.text and finder(Role.COMMENTARY).search(part.text)
        ):
            kept.append(part)
    return tuple(kept)


def _without_unkeyed(answer: Parts, numbers: set[str], gold: Parts) -> Parts:
    """Without its answers to the parts with these numbers, for which the gold says only "see the solution"."""
    owner = ""
    kept = tuple(part for part in answer if (owner := part.number or owner) not in numbers)
    revises = finder(Role.HESITATION, Role.RETRACTION, Role.TRUE_VALUE, Role.ANSWER, Role.OR)
    is_safe = len(kept) >= len(gold) and not any(revises.search(part.text) for part in answer if part not in kept)
    return kept if is_safe else answer


def _without_restatements(parts: Parts, rules: Rules) -> Parts:
    """Drop each alternative that says the same as the part before it, as in `0.5 m or 50 cm`. Its words stay."""
    kept, own = [parts[0]], rules.among_its_own(tolerance=0.01)
    for part in parts[1:]:
        last = kept[-1]
        if part.alternative and any(is_correct(compare_claims(*pair, own)) for pair in ((part, last), (last, part))):
            kept[-1] = replace(last, tail=f"{last.tail} , {part.lead} {part.tail}".strip(" ,"))
        elif not (part.alternative and last.text.endswith(")") and _is_circumstance(part, last, own)):
            kept.append(part)
    return tuple(kept)


def _is_circumstance(bracketed: Part, part: Part, rules: Rules) -> bool:
    """True of the temperature in `1.3 Pa s (20 °C)`."""
    return compare_claims(bracketed, part, rules).cause is Cause.DIMENSION and not finder(Role.OR).search(part.text)


def _unpacked(parts: Parts, count: int) -> Parts:
    """`±a` or `x = y = a` as two parts, or a tuple as its items, if that gives `count` parts."""
    unpacked: list[Part] = []
    for part in parts:
        value, first = (part.sides[-1], part.sides[0]) if part.sides else (None, None)
        if isinstance(value, BothSigns):
            unpacked += [part.with_value(value.items[0]), replace(part.with_value(value.items[1]), alternative=True)]
        elif value and len(shared := names_of(part)) > 1:
            unpacked += [part.with_sides(read_value(name), value) for name in shared]
        elif isinstance(value, Vector) and isinstance(first, Vector) and first is not value:
            unpacked += [part.with_sides(*pair) for pair in zip(first.items, value.items, strict=False)]
        elif isinstance(value, Vector):
            unpacked += [part.with_sides(item) for item in value.items]
        else:
            unpacked.append(part)
    return tuple(unpacked) if len(unpacked) == count else parts


def _with_definitions(parts: Parts, other: Parts, *, is_gold: bool) -> Parts:
    """`t = L/βc, β = v/c` as one part, if the other side does not give β a part of its own."""
    labels = {part.label for part in other}
    used = {name for part in other for side in part.sides for name in symbols_in(side.text)}
    attached = [parts[0]]
    for part in parts[1:]:
        last, name = attached[-1], name_of(part.subject)
        is_defined = last.sides and part.sides and name in symbols_in(last.sides[-1].text) - labels
        if is_defined and not part.number and part.item == last.item and not (is_gold and name in used):
            attached[-1] = last.followed_by(f"where {part.text}")
        else:
            attached.append(part)
    return tuple(attached)


def _with_remarks_attached(parts: Parts) -> Parts:
    """Each part in words joined to the value before it, or else to the one after it, where it can still object."""
    attached: list[Part] = []
    opening = ""
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if not part.is_prose:
            attached.append(replace(part, before=f"{part.before} {opening}".strip()))
            opening = ""
        elif part.alternative:
            return parts
        elif attached and not (part.separate and following and not following.separate) and not opening:
            attached[-1] = attached[-1].followed_by(part.text)
        else:
            opening += f"{part.text} , "
    return parts if opening else tuple(attached)


def _with_remarks_apart(parts: Parts) -> Parts:
    """The words that a comma joined to each part as a part of their own, for a gold that has such parts."""
    apart: list[Part] = []
    for part in parts:
        text, comma, remark = part.text.rpartition(" , ")
        if comma and len(pieces := read_parts(f"{text} ; {remark}")) == 2 and pieces[1].is_prose:
            apart += [replace(part, text=text, claim=pieces[0].claim, tail=pieces[0].tail), pieces[1]]
        else:
            apart.append(part)
    return tuple(apart)


def _is_direction(part: Part) -> bool:
    """Whether the words only say which way a value points."""
    said = read_words(part.text)
    is_plain = all(word.roles and not word.has(*CHANGING) for word in said)
    return is_plain and any_has(said, Role.PLACE) and bool(senses_in(said))


def _with_shared_remarks(parts: Parts) -> Parts:
    """A direction that is said of "both" given to each part before it, back to a semicolon or a part's number."""
    shared = list(parts)
    for index in range(len(parts) - 1, 0, -1):
        part = shared[index]
        if not (part.separate or part.number) and finder(Role.ALL).search(part.tail) and part.remarks.senses:
            shared[index - 1] = replace(shared[index - 1], tail=f"{shared[index - 1].tail} {part.tail}")
    return tuple(shared)


def without_extras(answer: Parts, gold: Parts, rules: Rules) -> Parts | None:
    """The parts that answer the gold's, if each other part plainly gives some other quantity."""
    labels, wanted = [part.label for part in answer], [part.label for part in gold]
    by_name = all(labels) and all(label and labels.count(label) == wanted.count(label) == 1 for label in wanted)
    kept: list[Part] = []
    for target in gold:
        if by_name:
            kept.append(answer[labels.index(target.label)])
        elif match := next((p for p in answer if p not in kept and is_correct(compare_part(p, target, rules))), None):
            kept.append(match)
        else:
            return None
    if not by_name and kept != sorted(kept, key=answer.index):
        return None
    for extra in (part for part in answer if part not in kept):
        if change_in_wording(extra, replace(extra, lead="", tail="", before="", after="", text=""), rules):
            return None
        is_last = answer.index(extra) > answer.index(kept[-1])
        if not all(_is_another(extra, *pair, rules, by_name, is_last) for pair in zip(kept, gold, strict=True)):
            return None
    return tuple(kept)


def _is_another(extra: Part, match: Part, target: Part, rules: Rules, by_name: bool, is_last: bool) -> bool:
    """Whether the extra part cannot be the answer's own word on what the target gives."""
    shares_letter = stem(extra.subject) in {stem(match.subject), stem(target.subject)} - {""}
    if by_name and (not shares_letter or names_clash(extra.subject, match.subject)):
        return name_of(extra.subject) not in map(name_of, names_of(target))
    if not (extra.sides and target.sides and (extra.label or extra.before.strip(" :"))):
        return False
    quantity, wanted = (as_sure_quantity(part.sides[-1], rules) for part in (extra, target))
    if wanted and not is_last and not as_quantity(extra.sides[-1], rules):
        return True  # The formula that leads to the number.
    if shares_letter:
        return False
    if wanted:
        return bool(quantity and quantity.unit and wanted.unit and not are_alike(quantity.unit, wanted.unit))
    if not (is_name(extra.subject) and is_name(match.subject)):
        return False
    letters = {letter for kind in rules.question.asked_quantities for letter in kind.split()}
    if name_of(match.subject)[0] in letters and name_of(extra.subject)[0] not in letters:
        return True
    if is_last:
        return False  # A formula that is not the last may be only a step on the way.
    # Two formulas of one dimension mostly share their symbols: `N = mg \cos θ` and `F = mg \sin θ`.
    symbols, extra_symbols = symbols_in(target.sides[-1].text), symbols_in(extra.sides[-1].text)
    return len(symbols) > 2 and not symbols <= extra_symbols and not extra_symbols <= symbols
