"""LLM judges: putting a question to them, and counting a panel's votes."""

import asyncio
import unicodedata
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar, cast

from pytest_physics.core.errors import SampleError, UnusableReply
from pytest_physics.core.templates import Prompt
from pytest_physics.core.text import one_line
from pytest_physics.core.values import Figure, Json, Reply, fingerprint
from pytest_physics.core.verdict import Outcome, Verdict
from pytest_physics.grading.extracting.thoughts import strip_thoughts
from pytest_physics.grading.judging.reading import json_objects, read_verdict

T = TypeVar("T")
Check = Callable[[Reply], object]  # a judge's reply is saved only if this does not raise
_BLOCK_TITLES = {
    "question": "PROBLEM",
    "gold": "REFERENCE ANSWER",
    "solution": "REFERENCE SOLUTION",
    "answer": "ANSWER TO GRADE",
    "reply": "REPLY",
    "ending": "END OF THE REPLY",
    "steps": "STEPS",
    "explanation": "REFERENCE SOLUTION",
    "working": "WORKING",
    "passages": "REPLY",
    "marking": "MARKING SCHEME",
}


@dataclass(frozen=True)
class Illustrated:
    """A prompt with figures."""

    prompt: str
    figures: tuple[Figure, ...]
    prompt_if_refused: str  # sent alone, where the judge's endpoint turns out to take no images


@dataclass(frozen=True)
class Judge:
    name: str
    ask: Callable[[str, Check], Awaitable[Reply]]
    # None for a judge without vision. Beside the reply, it says whether the figures were sent.
    ask_with_figures: Callable[[Illustrated, Check], Awaitable[tuple[Reply, bool]]] | None = None


@dataclass(frozen=True)
class Panel:
    judges: Sequence[Judge]
    prompts: Mapping[str, Prompt]

    async def ask_first(self, kind: str, values: Json, read: Callable[[str], T]) -> T:
        return await _ask(self.judges[0], self.prompt(kind, values), read)

    async def ask_all(self, kind: str, values: Json, read: Callable[[str], T]) -> dict[str, T]:
        prompt = self.prompt(kind, values)
        return await self._hear_all(lambda judge: _ask(judge, prompt, read))

    async def show_all(
        self, kind: str, values: Json, figures: Sequence[Figure], read: Callable[[str], T]
    ) -> dict[str, tuple[T, bool]]:
        """For a problem that has a figure: each judge's answer, and whether it saw the figure.

        Only a prompt that names `figures` gets them, since it has to say what they are.
        """
        attached, unseen, refused = (
            self.prompt(kind, values | {"figures": state}) for state in ("attached", "unseen", "refused")
        )

        async def show(judge: Judge) -> tuple[T, bool]:
            if not (judge.ask_with_figures and figures and "figures" in self.prompts[kind].variables):
                return await _ask(judge, unseen, read), False
            understand = partial(_understand, judge, read)
            reply, saw = await judge.ask_with_figures(Illustrated(attached, tuple(figures), refused), understand)
            return understand(reply), saw

        return await self._hear_all(show)

    async def vote(self, kind: str, values: Json, answer: str) -> tuple[Verdict, dict[str, str]]:
        said = await self.ask_all(kind, values, lambda text: (read_verdict(text), text))
        heard = {name: verdict for name, (verdict, _) in said.items()}
        votes = {name: outcome.value for name, (outcome, _) in heard.items()}
        leader, count = Counter(outcome for outcome, _ in heard.values()).most_common(1)[0]
        if 2 * count <= len(heard):
            split = ", ".join(f"{name}: {vote}" for name, vote in votes.items())
            return Verdict(Outcome.WRONG, "judge", f"the panel has no majority ({split})", answer), votes
        reason = next(reason for outcome, reason in heard.values() if outcome is leader) or f"judged {leader}"
        tally = f" ({count} of {len(heard)} judges)" if len(heard) > 1 else ""
        verdict = Verdict(leader, "judge", reason + tally, answer)
        if leader is Outcome.PARTIAL and values.get("part_count"):
            texts = [text for (outcome, _), text in said.values() if outcome is leader]
            if parts := _right_parts(texts, values["part_count"]):
                verdict = replace(verdict, parts=parts, share=parts.count(True) / len(parts))
        return verdict, votes

    def prompt(self, kind: str, values: Json) -> str:
        blocks = {name: _fenced(title, values[name]) for name, title in _BLOCK_TITLES.items() if values.get(name)}
        return self.prompts[kind].render(values | blocks)

    async def _hear_all(self, ask: Callable[[Judge], Awaitable[T]]) -> dict[str, T]:
        """Side by side. Each judge is heard out although another fails, so that its paid answer is saved."""
        answers = await asyncio.gather(*map(ask, self.judges), return_exceptions=True)
        if failures := [answer for answer in answers if isinstance(answer, BaseException)]:
            # One that ends the run must not hide behind one that ends only this sample.
            raise next((each for each in failures if not isinstance(each, SampleError)), failures[0])
        return {judge.name: cast(T, answer) for judge, answer in zip(self.judges, answers, strict=True)}


def _fenced(title: str, text: str) -> str:
    """The tag is a hash of the text, so the text cannot hold the line that ends its own block."""
    tag = fingerprint(text)[:12].translate(str.maketrans("0123456789", "ghjkmnpqrs"))
    return f"BEGIN {title} {tag}\n{text}\nEND {title} {tag}"


async def _ask(judge: Judge, prompt: str, read: Callable[[str], T]) -> T:
    understand = partial(_understand, judge, read)
    return understand(await judge.ask(prompt, understand))


def _understand(judge: Judge, read: Callable[[str], T], reply: Reply) -> T:
    if reply.cut:
        advice = "raise it with --judge-param=max_tokens=N"
        raise UnusableReply(f"judge {judge.name} reached its token limit before it had finished; {advice}")
    said = "".join(char for char in strip_thoughts(reply.text) if unicodedata.category(char) != "Cf")
    try:
        return read(said)
    except ValueError as error:
        raise UnusableReply(f"judge {judge.name} gave {error}: {one_line(said, 120) or '(nothing)'}") from None


def _right_parts(texts: Sequence[str], count: int) -> tuple[bool, ...]:
    """The parts that most of these judges, who all said `partial`, found right. Empty if none said which."""
    lists = (objects[-1].get("parts") for text in texts if (objects := json_objects(text)))
    usable = [
        each
        for each in lists
        if isinstance(each, list) and len(each) == count and all(p in (True, False) for p in each) and not all(each)
    ]
    parts = tuple(2 * marks.count(True) > len(usable) for marks in zip(*usable, strict=True))
    return () if all(parts) else parts
