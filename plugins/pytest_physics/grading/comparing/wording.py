"""Whether the rest of an answer's sentence is understood, and leaves its value as it is."""

from itertools import dropwhile, pairwise

from pytest_physics.grading.comparing.afterthoughts import doubt_in
from pytest_physics.grading.comparing.redefining import redefined_by_formula
from pytest_physics.grading.comparing.rivals import is_rival
from pytest_physics.grading.comparing.rules import Rules, is_correct, is_wrong
from pytest_physics.grading.comparing.values import compare_values
from pytest_physics.grading.parsing.names import is_name, name_of
from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.parts import Part
from pytest_physics.grading.parsing.question import has_phrase
from pytest_physics.grading.parsing.remarks import DENYING, is_relation, senses_in
from pytest_physics.grading.parsing.spellings import UPRIGHT
from pytest_physics.grading.parsing.units import is_unit_word
from pytest_physics.grading.parsing.values import Quantity, read_value
from pytest_physics.grading.parsing.words import Word, any_has
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import (
    LABELS,
    NEGATIVE_SENSES,
    QUANTITIES,
    SENSES,
    Role,
    opens_with,
    roles_of,
    words_for,
)

_NAMING_NO_BODY = frozenset((*QUANTITIES, *SENSES, *words_for(Role.SIZE)))
_NOT_NOTATION = regex(r"[^\x00-\x7f\u2009¤α-ωΑ-Ω°±×≈≤≥≪≫∝∈…∞∂∇ħÅ→⇒⊙⊥∥†]|[?~]|<!|\\(?:[xb]?cancel|sout|neg|not)")
_NUMBER = regex(r"(?<![_^{\w.])\d+(?:\.\d+)?")


def change_in_wording(answer: Part, gold: Part, rules: Rules) -> str:
    """Why no verdict on the value holds, if a word or a sign on one side denies, scales, bounds or doubts it."""
    said, meant = answer.remarks, gold.remarks
    changes = said.changes ^ meant.changes
    if any_has(said.subject[-1:], Role.CONDITION) and any_has(said.after, Role.COPULA):
        return "it is only the condition for something else"
    context = f"{rules.question.lowered} {gold.text.lower()}"
    changes |= {framing[1] for framing in said.framings if not _is_repeated(framing, context)} - _reasons(answer, rules)
    changes -= _asked_bounds(answer, rules)
    changes |= {word.text for word in meant.after[:2] if _is_unanswered(word, answer, rules)}
    return f"'{min(changes)}' may change its meaning" if changes else ""


def _reasons(answer: Part, rules: Rules) -> set[str]:
    """Words that scale or deny something else, in the sentence that leads to the answer's equation."""
    grounds = answer.remarks.grounds
    if rules.strict or not rules.question.text or not is_name(answer.subject):
        return set()
    last_named = max((i for i, word in enumerate(grounds) if word.text in rules.question.asked_names), default=0)
    reasons = [word for word in grounds[last_named:] if word.has(Role.MODIFIER, Role.NEGATION)]
    said = [*answer.remarks.subject, *answer.remarks.after]
    return {word.text for word in reasons if said.count(word) == 1}


def _asked_bounds(answer: Part, rules: Rules) -> frozenset[str]:
    """ "It must be at least 5" answers a question that asks for the least. "The least is at least 5" does not."""
    asked = [role for role in (Role.ASKS_LEAST, Role.ASKS_MOST) if rules.question.asks(role)]
    if len(asked) != 1 or any(LABELS.get(word.text) in ("min", "max") for word in answer.remarks.subject):
        return frozenset()
    return words_for(Role.AT_LEAST if asked == [Role.ASKS_LEAST] else Role.AT_MOST)


def _is_unanswered(word: Word, answer: Part, rules: Rules) -> bool:
    """Whether the gold's "5 J per atom" says more than the answer's "5 J" and the question together."""
    return word.has(Role.MODIFIER, Role.THAN) and word not in answer.remarks.after and not rules.question.has(word.text)


def _is_repeated(framing: tuple[str, str, str], context: str) -> bool:
    """Whether the context has the word next to one of the same neighbours."""
    before, word, after = framing
    joint = " " if word.isascii() else ""
    pairs = [joint.join(pair) for pair in ((before, word), (word, after)) if all(pair) and pair[0] != "the"]
    return any(pair in context for pair in pairs) or (not after and word.isascii() and f"many {word}" in context)


def unread_wording(answer: Part, gold: Part, rules: Rules) -> str:
    """Why a value that agrees with the gold's is not accepted, if anything round it is not understood."""
    said = answer.remarks
    if not (answer.before or answer.after) and squeeze(answer.text) == squeeze(gold.text):
        return ""
    context = f"{rules.question.lowered} {gold.text} {gold.unit.unread if gold.unit else ''}".lower()
    next_word = [] if f"{answer.tail} {answer.after}".lstrip().startswith((",", "(")) else said.after[:1]
    unread = [word for word in (*said.adjoining, *next_word) if not _is_known(word, context)]
    if rules.strict or not any_has(said.after, Role.THING):
        unread += [word for word in said.after if not _is_known(word, context + rules.working)]
    if rules.strict:
        unread += [word for word in said.method if not _is_known(word, context + rules.working)]
    names = [word for word in said.subject if not _is_known(word, context)]
    if names and (rules.strict or not _only_describe(names, answer, gold, rules)):
        unread += [word for word in names if not has_phrase(rules.working, word.text)]
    if rules.question.text:
        unread += [
            word for word in _other_cases(answer, gold, rules) if not has_phrase(context + rules.working, word.text)
        ]
    if unread:
        return f"the rules do not know what '{unread[0].text}' does to it"
    if name := redefined_by_formula(answer, gold, rules):
        return f"it gives the question's {name} a meaning of its own"
    if any(_is_own(denied, answer, rules) for denied in said.denied):
        return "it may deny its own value"
    for word in (*said.adjoining, *said.after):
        if word.has(Role.MATH) and _is_stray(word, answer, context, rules):
            return f"it also mentions {word.text}"
    numbers = set(_NUMBER.findall(" ".join(said.conditions))) - {"0", "1", *_NUMBER.findall(context)}
    if (numbers and any_has(said.after, Role.IF)) or _has_own_case(answer, context + rules.working, rules):
        return "it holds only under a condition of its own"
    return next(filter(None, (doubt_in(aside, (answer,), rules, context) for aside in said.asides)), "")


def _other_cases(answer: Part, gold: Part, rules: Rules) -> list[Word]:
    """The words that make it the value of something else, unless the problem has them too: "average", "lost"."""
    said = answer.remarks
    subject = said.subject
    if any_has(subject[-1:], Role.COLON) and any_has(subject[-4:-3], Role.COPULA) and not rules.strict:
        subject = subject[:-3]  # "The speed is their difference:" only says how it is found.
    cases = [word for word in (*subject, *said.after) if word.has(Role.OTHER_CASE)]
    cases += [word for word in said.after[:3] if word.text in words_for(Role.PER) and answer.after[:1] != ","]
    subscript = name_of(answer.subject).partition("_")[2].replace(UPRIGHT, "")
    if (label := Word(subscript, roles_of(subscript))).has(Role.OTHER_CASE, *DENYING):
        cases.append(label)
    losses = [word for word in said.last_clause if senses_in([word]) & NEGATIVE_SENSES - gold.remarks.senses]
    if losses and not answer.is_signed_by_words and not rules.question.asks_for_change:
        cases += losses
    if rules.strict:  # Any body or place, such as "in water".
        things = [word for word in (*said.method, *said.subject, *said.after) if word.roles == {Role.THING}]
        cases += [word for word in things if word.text not in _NAMING_NO_BODY]
    return cases


def _has_own_case(answer: Part, context: str, rules: Rules) -> bool:
    """True of "for a height of 80 m", if nothing else speaks of 80."""
    runs = answer.remarks.method, answer.remarks.subject, answer.remarks.after
    cases = [word for said in runs for word in dropwhile(lambda word: not word.has(Role.CONDITION, Role.BOUND), said)]
    numbers = {number for word in cases if word.has(Role.MATH) for number in _NUMBER.findall(word.text)} - {"0"}
    if not numbers or not (data := _NUMBER.findall(rules.question.text)):
        return False
    return bool(set(map(float, numbers)) - set(map(float, [*data, *_NUMBER.findall(context)])))


def _is_own(text: str, answer: Part, rules: Rules) -> bool:
    if not answer.sides:
        return text.strip("()") in answer.text
    return not is_wrong(compare_values(read_value(text), answer.sides[-1], rules.among_its_own()))


def _is_known(word: Word, context: str) -> bool:
    if word.has(Role.MATH):
        return not _NOT_NOTATION.search(word.text) or word.text.lower() in context
    return bool(word.roles) or is_unit_word(word.text) or has_phrase(context, word.text)


def _only_describe(unknown: list[Word], answer: Part, gold: Part, rules: Rules) -> bool:
    """Whether the unknown words only name a thing ("the speed of the sledge is"), or conclude a derivation."""
    subject = answer.remarks.subject
    concludes = opens_with(answer.before or answer.lead, Role.CONCLUSION) or subject[-1].has(Role.COLON)
    own = answer.remarks.last_clause
    is_verb = any(
        word in own[-2:] and not any_has(own[-1:], Role.COPULA, Role.COLON, Role.CONDITION) for word in unknown
    )
    is_label = len(subject) < 4 and subject[-1].has(Role.COLON) and not any_has(subject, Role.THING)
    if concludes and rules.has_derivation and not (is_verb or is_label):
        return True
    is_named = answer.subject and gold.subject and not answer.lead.isascii()  # Few Chinese nouns are listed.
    if answer.lead and not answer.before and (gold.lead or answer.separate or answer.number or is_named):
        return True
    if is_verb:
        return False  # "The speed undershoots", "in excess of"
    is_foreign = (
        any(one.has(Role.THE) and other in unknown for one, other in pairwise(own)) and rules.question.text.isascii()
    )
    if is_foreign and rules.question.text and any_has(own[-1:], Role.COPULA) and not rules.has_derivation:
        return False  # "The speed of the wind is", where the question has no wind.
    earlier = subject[: len(subject) - len(own)]
    return all(any_has(words, Role.THING) for words in (earlier, own) if any(word in unknown for word in words))


def _is_stray(word: Word, answer: Part, context: str, rules: Rules) -> bool:
    """Whether this is another value for the answer, or a number or a unit that nothing accounts for."""
    if is_relation(word):  # A condition, unless it sets the answer's own symbol.
        name, _, other = word.text.partition("=")
        if not (other and answer.subject and answer.sides) or name_of(name) != answer.label:
            return False
        return not is_correct(compare_values(read_value(other.strip()), answer.sides[-1], rules.among_its_own()))
    value = read_value(word.text.strip("() "))
    if isinstance(value, Quantity) and value.unit:
        return is_rival(value, (answer,), rules)
    has_number = "π" in word.text or any(number not in context for number in _NUMBER.findall(word.text))
    is_factor = answer.remarks.after[:1] == [word] and not (answer.tail or answer.after).lstrip().startswith(",")
    return has_number or (is_factor and word.text.strip("() ").lower() not in context.split())
