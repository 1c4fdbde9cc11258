"""Whether the sentences after an answer leave it standing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from pytest_physics.grading.comparing.rivals import agrees, gives_rival, is_in_another_unit, mentions
from pytest_physics.grading.comparing.rules import Rules
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Parts
from pytest_physics.grading.parsing.question import NO_QUESTION, has_phrase
from pytest_physics.grading.parsing.remarks import (
    CHANGING,
    DENYING,
    POINTING,
    TAKING_BACK,
    clauses,
    is_relation,
    value_after_or,
)
from pytest_physics.grading.parsing.words import Word, any_has, read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import QUANTITIES, Role, finder, pattern, roles_of, words_for

MAX_SENTENCES = 12  # Of more than these, only the first and the last few are read, and strict grading refuses.
MAX_SENTENCE = 500

_PART = regex(rf"\W*(?:{pattern(Role.PART)}\W*(\w)\b|\(?([b-h2-9])\)|([2-9])\.\s)")
_LETTER = regex(r"(?:\A|[(\[/&+])\s*([A-H])(?:\(?\Z|[)\]])")
_QUERY = regex(r"\?\Z|[^\x00-\u22ff]")  # A question mark, or a sign beyond mathematics such as ❌.


def doubt_after(sentences: list[str], parts: Parts, rules: Rules, letters: str = "") -> str:
    """Why a later sentence may take back these parts, or these option letters. Empty if none does."""
    if len(sentences) > MAX_SENTENCES or any(len(sentence) > MAX_SENTENCE for sentence in sentences):
        if rules.strict or finder(Role.HESITATION).search("\n".join(sentences)):
            return "more follows it than the rules read"
        sentences = [*sentences[: MAX_SENTENCES - 4], *sentences[MAX_SENTENCES - 4 :][-4:]]
    read = [read_words(tidy(sentence[:MAX_SENTENCE])) for sentence in sentences]
    is_confirmed = bool(read) and any_has(read[-1], Role.CONFIRMATION) and not any_has(read[-1], *CHANGING, Role.BUT)
    is_confirmed = is_confirmed and not (letters and _letters_in(read[-1]) - set(letters))
    if (
        read
        and any_has(read[-1][-1:], Role.COLON, Role.LINK, Role.CONCLUSION)
        and not any_has(read[-1][-1:], Role.COPULA, Role.OF)
    ):
        return "it breaks off in a further step"
    is_other_part = False
    for sentence, words in zip(sentences, read, strict=True):
        if not letters and (opening := _PART.match(sentence)):
            is_other_part = _is_other_part("".join(opening.groups("")), parts, rules)
        others = _letters_in(words) - set(letters) if letters else None
        if rules.strict and not _only_explains(words, parts, rules):
            why = "strict grading allows only an explanation after it"
        elif not rules.strict and (is_other_part or is_confirmed):
            why = _doubt_in_passing(words, () if is_other_part else parts, rules)
        elif letters and _gives_another_option(sentence, words, letters, rules):
            why = "it goes on to give what another option says"
        elif others:
            why = f"it goes on to speak of {min(others)}" if rules.strict or _favours(sentence, words) else ""
        else:
            why = doubt_in(words, parts, rules, rules.question.lowered, letters)
        if why:
            return why
    return ""


def _is_other_part(number: str, parts: Parts, rules: Rules) -> bool:
    """Whether the question has a part of this number or letter, which the answer does not cover."""
    place = int(number) if number.isdecimal() else ord(number) - ord("a") + 1
    if number in [part.number for part in parts] or 1 < place <= len(parts):
        return False
    return not rules.question.text or bool(re.search(rf"(?<![\w^.]){number}[).）]", rules.question.lowered))


def _only_explains(words: Sequence[Word], parts: Parts, rules: Rules) -> bool:
    """Whether the sentence plainly defines, explains or repeats, and so cannot add to the answer."""
    values = [word.text for word in words if word.has(Role.MATH) and re.search(r"\d", word.text)]
    if values and parts[1:]:
        return False
    is_repeated = bool(values) and agrees(values[-1], parts, rules.among_its_own())
    is_plain = all(word.has(Role.COMMA, Role.MATH) for word in words)
    return is_repeated or is_plain or any_has(words, Role.EXPLANATION, Role.DEFINITION, Role.PLEASANTRY, Role.REFERENCE)


def gives_gold(sentences: list[str], gold: Parts, letters: str, rules: Rules) -> bool:
    """Whether one of the sentences has the gold's value, or settles on its option, and so may be the real answer."""
    for sentence in sentences[-MAX_SENTENCES:]:
        words = read_words(tidy(sentence[:MAX_SENTENCE]))
        if letters:
            last = [word for word in words if not word.has(Role.COMMA)][-1:]
            if _letters_in(words) & set(letters) and (_letters_in(last) or _favours(sentence, words)):
                return True
        elif mentions(words, gold, rules):
            return True
    return False


def _gives_another_option(sentence: str, words: Sequence[Word], letters: str, rules: Rules) -> bool:
    """Whether it has another option's words and not its own, and says nothing else that the question does not."""
    options = rules.question.options.items()
    said = {letter for letter, text in options if len(text) > 1 and has_phrase(sentence.lower(), text)}
    is_bare = all(
        word.has(Role.COMMA, Role.COPULA, Role.FILLER, Role.CONCLUSION, Role.RESTATEMENT)
        or rules.question.has(word.text)
        for word in words
    )
    return bool(said) and said.isdisjoint(letters) and is_bare and not any_has(words, Role.NEGATION)


def _letters_in(words: Sequence[Word]) -> set[str]:
    named = {letter for word in words if word.has(Role.MATH) for letter in _LETTER.findall(word.text)}
    return named | {word.text for word in words if word.has(Role.OTHER_OPTIONS)}


def _favours(sentence: str, words: Sequence[Word]) -> bool:
    """A sentence about other options is harmless if it rejects them, or says what they are about."""
    if any_has(words, Role.HESITATION, Role.TRUE_VALUE, Role.SPEAKER, Role.OR, Role.BUT, Role.ALSO):
        return True
    if any_has(words, Role.NEGATION, Role.RETRACTION) or finder(Role.FALSE).search(sentence):
        return any_has(words, Role.ANSWER, Role.REFERENCE) and not any_has(words[:2], Role.OPTION, Role.MATH)
    opening = clauses(words)[0]
    said = opening if opening[1:] and _letters_in(opening) else words  # "Also D, since …"
    has_content = any(word.has(Role.THING) or not word.roles for word in said)
    return not has_content or any_has(words, Role.CHOOSE, *POINTING) or bool(finder(Role.TRUE).search(sentence))


def _doubt_in_passing(words: Sequence[Word], parts: Parts, rules: Rules) -> str:
    """For a check that ends in a confirmation, or the answer to another part. Both speak freely."""
    if any(any_has(clause, *POINTING) and any_has(clause, Role.RETRACTION) for clause in clauses(words)):
        return "it may be taken back"
    if not parts and any_has(words, Role.HESITATION):
        return "it goes on to doubt itself"
    stated = [other.text for one, other in pairwise(words) if one.has(Role.COPULA) and other.has(Role.MATH)]
    labels = {part.label for part in parts} - {""}
    stated += [word.text for word in words if is_relation(word) and name_of(word.text.partition("=")[0]) in labels]
    return "it goes on to give another value" if any(gives_rival(each, parts, rules) for each in stated) else ""


def doubt_in(words: Sequence[Word], parts: Parts, rules: Rules, context: str, letters: str = "") -> str:
    """Why this sentence or aside may take back the answer. `context` holds the words that are its subject matter."""
    words = list(dropwhile(lambda word: word.has(Role.COMMA), words))
    last_or = max((index for index, word in enumerate(words) if word.has(Role.OR)), default=len(words))
    if is_in_another_unit(value_after_or(words[last_or:]), parts, rules):
        words = words[:last_or]
    if not words or (any_has(words, Role.PLEASANTRY) and not any_has(words, Role.MATH, Role.BUT, *TAKING_BACK)):
        return ""
    if any(word.has(Role.MATH) and _QUERY.search(word.text) for word in words) or _speaks(words):
        return "it goes on to doubt itself"
    is_unreal = words[0].roles >= {Role.PREMISE, Role.NEGATION} and any(word.text == "would be" for word in words)
    is_other_case = (is_unreal or words[0].has(Role.EXAMPLE, Role.IF)) and not any_has(words, *TAKING_BACK, Role.ANSWER)
    suspects = _not_understood(words, rules, context + rules.working)
    for clause in [] if is_other_case else clauses(words):
        suspects += _denials(clause, rules, letters, is_contrary=words[0].has(Role.BUT, Role.OR))
    if not is_other_case:
        suspects += _corrections(words, parts, rules)
    if suspects:
        return f"it goes on to say '{suspects[0].text}'"
    conclusions = [clause for clause in clauses(words)[-1:] if clause[0].has(Role.CONCLUSION)]
    is_about_another = is_other_case or all(_is_about_another(said, rules) for said in (words, *conclusions))
    if rules.strict or not is_about_another or any_has(words, Role.ANSWER, *TAKING_BACK):
        return _rival_in(words, parts, rules, names_what_is_asked=bool(_quantities(words) & rules.question.asked_names))
    return ""


def _quantities(words: Sequence[Word]) -> set[str]:
    return {word.text for word in words if word.text in QUANTITIES}


def _is_about_another(words: Sequence[Word], rules: Rules) -> bool:
    names, asked = _quantities(words), rules.question.asked_names
    return bool(names and asked and not names & asked) or _has_new_subject(words, rules)


def _rival_in(words: Sequence[Word], parts: Parts, rules: Rules, *, names_what_is_asked: bool) -> str:
    for index, word in enumerate(words):
        if not word.has(Role.MATH):
            continue
        is_stated = len(words) == 1 or any_has(words[:index][-1:], Role.LINK, Role.COLON, Role.OR, Role.CONCLUSION)
        is_stated |= (
            names_what_is_asked and not rules.has_derivation and all(w.has(Role.COMMA) for w in words[index + 1 :])
        )
        given, own = word.text, rules
        if is_stated and names_what_is_asked:
            own = replace(rules, question=NO_QUESTION)  # Then even a datum of the question is a rival.
            if words[0].has(Role.CONCLUSION) and not parts[1:]:
                given = given.rpartition("=")[2]  # "So the speed is v = 7", whatever symbol the answer had.
        if gives_rival(given, parts, own, is_stated=is_stated):
            return f"it goes on to give {word.text}"
    return ""


def _corrections(words: Sequence[Word], parts: Parts, rules: Rules) -> list[Word]:
    """The word that corrects the answer in "the speed is lower", "the work is negative" or "it is 70% of that"."""
    said = [word for word in words if not word.has(Role.COMMA)]
    triples = zip(said, said[1:], said[2:], strict=False)
    found = [share for share, of, it in triples if share.text[-1] == "%" and of.has(Role.OF) and it.has(Role.REFERENCE)]
    if any(word.text in rules.question.asked_names for word in said) and not any_has(said, Role.THAN, Role.IF):
        is_positive = parts and not any("-" in part.text for part in parts)
        endings = words_for(Role.COMPARATIVE, Role.MINUS) if is_positive else words_for(Role.COMPARATIVE)
        found += [word for word in said[-1:] if word.text in endings]
    return found


def _has_new_subject(words: Sequence[Word], rules: Rules) -> bool:
    """True of "the next harmonic is" and "a hoop has", where the question speaks of neither."""
    subject = list(takewhile(lambda word: not word.has(Role.LINK, Role.MATH), words[1:5]))
    if words[0].text not in ("the", "a", "A", "an") or any_has(subject, *POINTING, *TAKING_BACK):
        return False
    nouns = [word.text for word in subject if word.roles <= {Role.THING}]
    return bool(nouns and rules.question.text) and not any(map(rules.question.has, nouns))


def _not_understood(words: Sequence[Word], rules: Rules, context: str) -> list[Word]:
    """A sentence about physics may use any words. One that is about nothing, or about the answer, may not."""
    unknown = [word for word in words if _is_unknown(word) and not has_phrase(context, word.text)]
    is_physics = any(word.has(Role.THING) or is_relation(word) or not (word.roles or word in unknown) for word in words)
    is_physics |= _has_new_subject(words, rules) and any_has(words, Role.MATH)
    explains = any_has(words, Role.EXPLANATION, Role.DEFINITION) or words[0].has(Role.EXAMPLE)
    explains |= any_has(words[-2:], Role.LAW) and not rules.strict  # "This is the Larmor formula."
    if not (is_physics or explains) or (rules.strict and not (explains and rules.has_derivation)):
        return [word for word in words if word.has(*CHANGING, Role.TRUE_VALUE, Role.BUT, Role.OTHER_CASE)] + unknown
    if rules.strict or words[0].has(Role.DEFINITION):  # "where h is half the height"
        return [w for w in words if w.has(Role.MODIFIER, Role.RETRACTION) and not has_phrase(context, w.text)]
    return unknown if any_has(words, *POINTING) and not explains and not rules.has_derivation else []


def _is_unknown(word: Word) -> bool:
    """A short word that the vocabulary lacks was taken for a product of symbols."""
    return not word.roles or bool(re.fullmatch(r"[A-Za-z ]*[a-z]{2}", word.text) and not roles_of(word.text))


def _speaks(words: Sequence[Word]) -> bool:
    """Whether the writer speaks of themselves, and not just of their method. In "I is the current" they do not."""
    if not any_has(words, *CHANGING, Role.BUT) and any(word.text in words_for(Role.METHOD) for word in words[:5]):
        return False
    return any(a.has(Role.SPEAKER) and not b.has(Role.COPULA, Role.COMMA, Role.AND) for a, b in pairwise(words))


def _denials(clause: list[Word], rules: Rules, letters: str, *, is_contrary: bool) -> list[Word]:
    """The words of this clause that deny or scale the answer. Those within an explanation are about something else."""
    reasons = () if any_has(clause, Role.ANSWER, Role.FINAL_ANSWER) else (Role.EXPLANATION, Role.DEFINITION)
    said = list(takewhile(lambda word: not word.has(*reasons), clause))
    chosen = " ".join(rules.question.options.get(letter, "") for letter in letters).lower().split()
    names = {word.text for word in said if word.has(Role.THING)} & {*rules.question.asked_names, *chosen}
    points = any_has(said, *POINTING) or clause[0].has(Role.RELATIVE) or _letters_in(said) & set(letters)
    roles = [*DENYING, Role.MODIFIER, Role.EXAMPLE] if names or points or is_contrary else [Role.RETRACTION]
    if len(roles) > 1 and (not clause[0].has(Role.REFERENCE, Role.RELATIVE) or any_has(clause, Role.ANSWER)):
        roles.append(Role.THAN)  # But "this is less than the speed of sound" leaves it as it is.
    if clause[0].has(Role.RELATIVE) and any_has(said[1:2], Role.COPULA) and not all(word.roles for word in said):
        roles = [*DENYING]  # So does "which is twice the low-orbit speed".
    denials = [word for word in said if word.has(*roles) and not (letters and rules.question.has(word.text))]
    denials += [word for word in clause[:1] if word.has(Role.OR)]
    return denials + [word for word in clause if word.has(Role.HESITATION, Role.TRUE_VALUE)]
