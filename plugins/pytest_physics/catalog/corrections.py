"""Matching errata to a benchmark's samples, and refusing those that match nothing, are stale or contradict another."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.catalog.cells import gold_parts
from pytest_physics.catalog.errata import Erratum, Kind, refuse_faults
from pytest_physics.catalog.generators import seed_in
from pytest_physics.catalog.options import gold_letters, lettered_gold
from pytest_physics.core.text import one_line, some, suggest
from pytest_physics.core.values import Sample, fingerprint


@dataclass(frozen=True, slots=True)
class Corrections:
    """The errata of one sample."""

    errata: tuple[Erratum, ...] = ()

    def find(self, kind: Kind, reply_hash: str = "") -> Erratum | None:
        return next((each for each in self.errata if (each.kind, each.reply_hash) == (kind, reply_hash)), None)

    def reasons(self, reply_hash: str) -> dict[str, str]:
        """Of those that apply to this reply, by kind."""
        return {each.kind: each.reason for each in self.errata if each.reply_hash in ("", reply_hash)}

    def applied_to(self, sample: Sample) -> Sample:
        if not (erratum := self.find("gold")):
            return sample
        gold = _new_gold(erratum, sample)
        corrected = replace(sample, gold=gold, row={**sample.row, "answer": gold})
        if len(parts := tuple(gold_parts(gold))) == len(sample.parts):
            return replace(corrected, parts=parts)
        unit = sample.unit if isinstance(sample.unit, str) else next(iter(sample.unit), "")
        return replace(corrected, parts=(), unit=unit)


NO_CORRECTIONS = Corrections()


def is_about(erratum: Erratum, benchmark: Benchmark, names: Collection[str]) -> bool:
    """`names` are what a row may call the benchmark. Without a variant, a name stands for every variant."""
    name, _, variant = erratum.benchmark.partition("@")
    split_name = benchmark.data.split_name
    aliases = split.aliases if (split := benchmark.spec.splits.get(split_name)) else []
    return name in names and variant in ("", benchmark.variant_name) and erratum.split in ("", split_name, *aliases)


def is_left_out(erratum: Erratum, benchmark: Benchmark) -> bool:
    """Whether its problem is one that `where` drops, or that another seed generates."""
    data = benchmark.data
    is_of_other_seed = data.seed is not None and seed_in(erratum.id) not in (None, data.seed)
    return is_of_other_seed or (erratum.id, erratum.language) in data.left_out


def match_errata(errata: Sequence[Erratum], benchmark: Benchmark) -> dict[str, Corrections]:
    """By the sample's key. The errata are checked against all of the data, whatever part of it is selected."""
    by_id, by_key = defaultdict[str, list[Sample]](list), defaultdict[str, list[Erratum]](list)
    faults: list[str] = []
    for sample in benchmark.samples:
        for name in {sample.id, sample.key}:
            by_id[name].append(sample)
    for erratum in errata:
        try:
            for sample in _samples_of(erratum, by_id, benchmark):
                faults += _contradictions(erratum, by_key[sample.key], sample)
                by_key[sample.key].append(erratum)
        except ValueError as error:
            faults.append(f"{erratum.place}: {error}")
    refuse_faults(faults)
    return {key: Corrections(tuple(found)) for key, found in by_key.items()}


def corrections_hash(by_key: dict[str, Corrections]) -> str:
    """Of what they do. Their reasons, their order and their files change no score."""
    effects = {(key, each.kind, each.value, each.reply_hash) for key in by_key for each in by_key[key].errata}
    return fingerprint(sorted(effects))[:16]


def _samples_of(erratum: Erratum, by_id: dict[str, list[Sample]], benchmark: Benchmark) -> list[Sample]:
    name, id_ = benchmark.spec.name, one_line(erratum.id, 60)
    if not (samples := by_id.get(erratum.id)):
        where = f"{name} ({benchmark.data.split_name})" if benchmark.data.split_name else name
        advice = suggest(erratum.id, by_id)
        if len(benchmark.spec.splits) > 1 and not erratum.split:
            advice = "if it is in another split, name that in a column 'split'"
        raise ValueError(f"{where} has no problem '{id_}'; {advice}")
    languages = [sample.language or "no stated language" for sample in samples]
    if not (samples := [sample for sample in samples if erratum.language in ("", sample.language)]):
        raise ValueError(
            f"problem '{id_}' of {name} is not in '{one_line(erratum.language, 20)}', but {some(languages)}"
        )
    if erratum.problem_hash and all(sample.problem_hash != erratum.problem_hash for sample in samples):
        raise ValueError(
            f"it is stale: the question or the gold of {name} '{id_}' has changed; delete the row, "
            f"or if it still holds, set its problem_hash to {samples[0].problem_hash}"
        )
    for sample in samples if erratum.kind == "gold" else ():
        try:
            _new_gold(erratum, sample)
        except ValueError as error:
            raise ValueError(f"{name} '{id_}': {error}; if none of them is right, exclude it") from None
        has_own_per_part = len(sample.points) > 1 or (isinstance(sample.unit, tuple) and len(set(sample.unit)) > 1)
        if has_own_per_part and len(gold_parts(erratum.value)) != len(sample.parts):
            raise ValueError(
                f"{name} '{id_}' has a unit or points for each of {len(sample.parts)} parts; "
                "write as many in the gold, with ; between them"
            )
    return samples


def _contradictions(new: Erratum, earlier: Sequence[Erratum], sample: Sample) -> Iterator[str]:
    for old in earlier:
        start = f"{new.place}: it contradicts {old.place}:"
        if new.kind != old.kind and "exclude" in (new.kind, old.kind):
            yield f"{start} one excludes '{sample.id}', and the other grades it"
        elif (new.kind, new.reply_hash) == (old.kind, old.reply_hash) and new.value != old.value:
            here, there = one_line(new.value, 60), one_line(old.value, 60)
            yield f"{start} the {new.kind} for '{sample.id}' is {here} here, and {there} there"


def _new_gold(erratum: Erratum, sample: Sample) -> str:
    """Where the problem has options, it must name one, by its letter or its text. Raises ValueError."""
    options = sample.options or dict.fromkeys(sample.choices if gold_letters(sample.gold) else "", "")
    return lettered_gold(erratum.value, options, None) if options else erratum.value
