"""The one process that sees every result: it holds the store, totals and gates, and writes the reports."""

import re
import signal
import threading
import time
import uuid
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from pathlib import Path

import pytest

from pytest_physics.engine import Survey
from pytest_physics.errors import RunError, UsageError
from pytest_physics.gate_rules import Rule
from pytest_physics.models.local_server import serve
from pytest_physics.models.store import FILE_NAME, Store
from pytest_physics.reporting import terminal
from pytest_physics.reporting.folder import make_folder, write_reports
from pytest_physics.reporting.gates import Status
from pytest_physics.reporting.junit import suite_properties
from pytest_physics.reporting.pairing import require_baseline
from pytest_physics.reporting.run import Run, load_results
from pytest_physics.reporting.scoreboard import scoreboard
from pytest_physics.reporting.scores import by_sample, grouped, share_right
from pytest_physics.settings import Settings
from pytest_physics.suite import markers
from pytest_physics.suite.arguments import other_benchmarks
from pytest_physics.suite.collection import Collection
from pytest_physics.suite.nodes import MissRepr, decisive, detach, outcome_of
from pytest_physics.suite.plan import Plan
from pytest_physics.suite.progress import Progress
from pytest_physics.targets import Target
from pytest_physics.text import plural, printable
from pytest_physics.values import Json, Result
from pytest_physics.verdict import Outcome

_CATEGORIES = {"correct": "passed", "skipped": "skipped", "error": "error"}


class Lead:
    def __init__(self, config: pytest.Config, settings: Settings, collection: Collection) -> None:
        self._config, self._settings, self._named = config, settings, collection.named
        self._terminal: pytest.TerminalReporter | None = config.pluginmanager.get_plugin("terminalreporter")
        self.run_id, self._started = uuid.uuid4().hex, time.time()
        self.spends = not (config.option.collectonly or config.option.setuponly)
        self.progress, self.halted = Progress(self._terminal), ""
        self.local_urls: dict[str, str] = {}
        self._plan: Plan | None = None
        self._folder = Path()
        self._results: dict[str, list[Result]] = {}
        self._notes: list[str] = []
        self._failed_samples, self._is_interrupted, self._has_said_why_it_waits = 0, False, False
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)

        self._baseline = load_results(settings.baseline) if settings.baseline else None
        if self.spends or (settings.store / FILE_NAME).exists():
            self.store = Store(settings.store)
            self._cleanup.callback(self.store.close)
            if markers.names_in(config.option.markexpr) & markers.BY_OUTCOME.keys():
                collection.history = self._history()

    def accept(self, plan: Plan) -> None:
        """The last checks before spending. Raises UsageError."""
        if not plan.benchmarks:
            return
        if self._baseline:
            require_baseline(self._baseline, [Rule(**rule) for rule in plan.rules], plan.benchmarks, plan.problems)
        self._folder = make_folder(self._settings.out, self._settings.store, self._settings.model.name)
        self._plan, self.progress.total = plan, len(plan.nodeids)
        if self._terminal and self._terminal.verbosity <= 0:
            # Samples end in any order, so our progress line replaces pytest's line a file and its percentage.
            self._terminal.showfspath = self._terminal._show_progress_info = False
        if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            # A cancelled CI job still gets its reports.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            self._cleanup.callback(signal.signal, signal.SIGTERM, signal.SIG_DFL)

    def serve(self, targets: Iterable[Target]) -> None:
        unserved = [target for target in targets if target.model not in self.local_urls]
        self.local_urls |= serve(unserved, self._settings.store, self._cleanup, self.progress.say)

    def announce(self, survey: Survey) -> None:
        if not self._settings.model.replay_file:
            self.progress.say(f"{plural(survey.saved, 'reply', 'replies')} saved, {survey.to_ask:,} to ask for")
        self.progress.begin(free=survey.saved // self._settings.repeats)

    def note(self, message: str) -> None:
        """Said at once, and again in the reports. A message that differs only in its numbers is said once."""
        if re.sub(r"\d+", "", message) not in (re.sub(r"\d+", "", note) for note in self._notes):
            self._notes.append(message)
            self.progress.say(message)

    def show_in_flight(self, count: int) -> None:
        self.progress.in_flight = count
        self.progress.draw()
        if self.halted and count and not self._has_said_why_it_waits:
            self._has_said_why_it_waits = True
            self.progress.say(f"stopping: {self.halted}")
            self.progress.say(f"waiting for {plural(count, 'reply', 'replies')} in flight; Ctrl-C abandons them")

    def pytest_report_header(self) -> list[str]:
        model = self._settings.model
        what = ", ".join(self._named.samples) or "your tests"
        if self._named.is_default_suite:
            what += f" (the default suite; also built in: {', '.join(other_benchmarks())})"
        where = f" at {model.public_url}" if model.public_url and self._named.samples else ""
        lines = [f"physics: {model.name}{where} on {what}", *(f"skipped {why}" for why in self._named.skipped.values())]
        return [printable(line) for line in lines]

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, object] | None:
        """A miss is no `failed`, or pytest would print a section for each of thousands."""
        if not (outcome := outcome_of(report)) or not (report.passed or report.failed or report.skipped):
            return None  # such as the `rerun` of another plugin
        colour = {"correct": "green", "skipped": "yellow"}.get(outcome, "red")
        return _CATEGORIES.get(outcome, outcome), "", (outcome.upper(), {colour: True})

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        results = detach(report)
        if results and report.failed and decisive(results).outcome.scored:
            vars(report)["longrepr"] = MissRepr(decisive(results))
        self._failed_samples += bool(results) and report.failed
        # A plugin that runs failed tests again must not give the model a second chance.
        if results and not any(result.outcome.scored for result in self._results.get(report.nodeid, ())):
            self._results[report.nodeid] = results
            self.progress.done = len(self._results)
            self.progress.scored += sum(result.outcome.scored for result in results)
            self.progress.right += sum(result.outcome is Outcome.CORRECT for result in results)
            self.progress.draw()

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        """pytest would keep the reports of each sample's set-up and tear-down, which say nothing."""
        silent = self._terminal.stats.get("", []) if self._terminal and nodeid in self._results else []
        while silent and silent[-1].nodeid == nodeid:
            silent.pop()

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # xdist ends a run by this same exception for -x, where one process would simply stop.
        self._is_interrupted = not self.halted and not str(excinfo.value).startswith("stopping after")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        """Our summary groups the errors by cause, so pytest's leaves them out, unless they have a traceback."""
        errors = terminalreporter.stats.pop("error", [])
        if shown := [each for each in errors if not outcome_of(each) or getattr(each, "physics_traceback", False)]:
            terminalreporter.stats["error"] = shown
        try:
            yield
        finally:
            if errors:
                terminalreporter.stats["error"] = errors

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> Generator[None]:
        self.progress.end()
        if not self._plan or exitstatus == pytest.ExitCode.USAGE_ERROR:
            yield
            if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
                self._explain_empty_selection()
            return
        run = self._run(self._plan, session)
        document = self._report(run, self._plan)
        if exitstatus != pytest.ExitCode.INTERNAL_ERROR:
            session.exitstatus = document["exit_status"]
        for plugin in self._config.pluginmanager.get_plugins():
            if hasattr(plugin, "add_global_property"):  # pytest's JUnit writer
                for name, value in suite_properties(document):
                    plugin.add_global_property(name, value)
        yield
        if self._terminal:
            for line in terminal.summary(document, run.results, in_full=self._terminal.verbosity > 0):
                self._terminal.write_line(line)
            self._terminal.write_line(f"\nReports: {self._settings.shown(self._folder / 'report.html')}")
            colour = "green" if document["exit_status"] == Status.PASSED else "red"
            self._terminal.write_line(printable(document["conclusion"]), bold=True, **{colour: True})

    def _run(self, plan: Plan, session: pytest.Session) -> Run:
        return Run(
            model=self._settings.model.name,
            settings=self._settings.describe() | {"selection": plan.selection},
            benchmarks=plan.benchmarks,
            rules=[Rule(**rule) for rule in plan.rules],
            results=[result for nodeid in plan.nodeids for result in self._results.get(nodeid, ())],
            expected=plan.expected,
            started=self._started,
            notes=[*plan.notes, *self._notes],
            halted=self.halted,
            interrupted=self._is_interrupted,
            other_failures=max(0, session.testsfailed - self._failed_samples),  # a coverage limit counts here too
        )

    def _report(self, run: Run, plan: Plan) -> Json:
        try:
            self._record_endings(run, plan)
        except RunError as error:
            run.halted = run.halted or str(error)
        document = scoreboard(run, self._baseline)
        try:
            write_reports(self._folder, document, run.results, with_figures=self._settings.report_figures)
        except RunError as error:
            run.halted = run.halted or str(error)
            return scoreboard(run, self._baseline)
        return document

    def _record_endings(self, run: Run, plan: Plan) -> None:
        earlier, endings = self.store.endings(), []
        for name, results in run.by_benchmark().items():
            setup = plan.setups[name]
            for key, repeats in grouped(results, lambda result: result.key).items():
                # Looking at a judged sample again without the judge must not undo its verdict.
                if not (plan.selection["by_outcome"] and any(each.outcome is Outcome.UNDECIDED for each in repeats)):
                    before = earlier.get(setup, {}).get(key)
                    if (now := markers.ending(repeats, before)) != before:
                        endings.append((setup, key, now))
        self.store.record_endings(endings)

    def _history(self) -> markers.History:
        if not self._baseline and "regressed" in markers.names_in(self._config.option.markexpr):
            raise UsageError("-m regressed needs --baseline=DIR")
        before = grouped(self._baseline.samples if self._baseline else (), lambda result: result.benchmark)
        shares = {
            name: {key + each[0].problem_hash: share_right(each) for key, each in by_sample(results).items()}
            for name, results in before.items()
        }
        return markers.History(self.store.endings(), shares)

    def _explain_empty_selection(self) -> None:
        if markers.names_in(self._config.option.markexpr) & markers.BY_OUTCOME.keys():
            self.progress.say(
                "Outcome markers come from the last run with the same store, model, parameters and grading."
            )
        self.progress.say("NOTHING SELECTED (exit 5)")
