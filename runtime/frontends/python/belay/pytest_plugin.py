"""The pytest plug-in: a finding fails the test that caused it.

Each option only sets a variable, as those of the `belay` command do, so it also holds for xdist's workers and for the
processes that a test starts. Without any, the plug-in loads nothing.
"""

import contextlib
import os
import tempfile
import warnings
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from belay import _baseline, _native, findings, tools
from belay.errors import Error

_MARKER = "belay_expects"
_ESTIMATES = pytest.StashKey[_baseline.Estimates]()


class FindingWarning(UserWarning):
    """A finding that is no error."""


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("belay", "Belay, which runs Ascend C kernels on the CPU").addoption
    add("--belay-check", action="store_true", help="run the checker, and fail each test that causes an error")
    add("--belay-shake", metavar="SEED", help="run pipes, cores and streams in another order that the device allows")
    add("--belay-cover", metavar="DIR", help="write which lines, branches and tiling keys of the kernels ran")
    add("--belay-profile", action="store_true", help="fail each test whose kernels are slower than in the baseline")
    add(
        "--belay-baseline",
        metavar="FILE",
        help="where --belay-profile keeps its estimates; the default is belay-baseline.json in the root folder",
    )
    add(
        "--belay-update-baseline", action="store_true", help="profile, and replace the estimates of the tests that pass"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Runs before any conftest.py can start the runtime, which reads its variables once."""
    options = early_config.known_args_namespace
    variables = {}
    if options.belay_check:
        variables["BELAY_CHECK"] = "1"
    if options.belay_shake is not None:
        variables["BELAY_SHAKE"] = options.belay_shake
    if options.belay_cover is not None:
        variables["BELAY_COVER"] = os.path.abspath(options.belay_cover)
    if findings.has_started() and any(os.environ.get(name) != value for name, value in variables.items()):
        raise pytest.UsageError(f"Belay's runtime has started before its plug-in; set {', '.join(variables)} instead")
    environment = pytest.MonkeyPatch()
    early_config.add_cleanup(environment.undo)
    for name, value in variables.items():
        environment.setenv(name, value)
    try:
        early_config.pluginmanager.register(_Plugin(early_config, environment), "belay-session")
    except Error as error:
        raise pytest.UsageError(f"belay: {error}") from None


class _Plugin:
    def __init__(self, config: pytest.Config, environment: pytest.MonkeyPatch) -> None:
        self._config = config
        self._environment = environment
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._log: Path | None = None
        self._run: int | None = None
        self._checks = False
        self._expected: set[str] = set()
        self._unmet: set[str] = set()
        self._baseline: dict[str, _baseline.Estimates] | None = None
        self._new_estimates: dict[str, _baseline.Estimates] = {}
        self._has_run_test = False
        self._has_profiled = False
        self._last_words = ""
        if any(name.startswith(("BELAY_CHECK", "BELAY_COVER", "BELAY_SHAKE", "BELAY_PROFILE")) for name in os.environ):
            settings = _native.request("describe_process")
            self._checks = settings["checks"]
            # Below a `belay` command, or in a worker of xdist, the verdict on the whole run is somebody else's.
            if (
                (self._checks or settings["profiles"] or settings["covers"])
                and not os.environ.get("BELAY_JOURNAL")
                and not findings.has_started()
            ):
                journal = str(self._scratch_file("journal"))
                environment.setenv("BELAY_JOURNAL", journal)
                resets_counts = config.known_args_namespace.belay_cover is not None
                self._run = _native.request("begin_run", journal=journal, resets_counts=resets_counts)
            self._start_log()

    def _scratch_file(self, name: str) -> Path:
        if self._scratch is None:
            self._scratch = tempfile.TemporaryDirectory(prefix="belay-pytest-")
            self._config.add_cleanup(self._scratch.cleanup)
        return Path(self._scratch.name, name)

    def _start_log(self) -> None:
        if self._log is None:
            findings.start()
            self._log = self._scratch_file("findings")
            self._log.touch()
            self._environment.setenv(findings.LOG_VARIABLE, str(self._log))

    def _baseline_file(self) -> Path:
        named = self._config.getoption("belay_baseline")
        return self._config.invocation_params.dir / named if named else self._config.rootpath / "belay-baseline.json"

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", f"{_MARKER}(*kinds): the checker must report each of these kinds of finding")
        if any(config.getoption(name) for name in ("belay_profile", "belay_baseline", "belay_update_baseline")):
            try:
                self._baseline = _baseline.read(self._baseline_file())
            except Error as error:
                raise pytest.UsageError(str(error)) from None

    @contextlib.contextmanager
    def _expecting(self, item: pytest.Item) -> Iterator[None]:
        """A marked test runs under the checker, whatever the options."""
        markers = list(item.iter_markers(_MARKER))
        self._expected = {kind for marker in markers for kind in marker.args}
        self._unmet = set(self._expected)
        with contextlib.ExitStack() as stack:
            if markers:
                kinds = findings.start()["kinds"]
                if not self._expected or not self._expected <= set(kinds):
                    pytest.fail(f"{_MARKER} takes one or more of: {', '.join(kinds)}", pytrace=False)
                if findings.start()["shakes"]:
                    pytest.skip("it needs the checker, which cannot watch a shaken run")
                self._start_log()
                stack.enter_context(findings.claim(self._expected))
                stack.enter_context(pytest.MonkeyPatch.context()).setenv(
                    findings.EXPECTED_VARIABLE, " ".join(self._expected)
                )
                stack.enter_context(tools.attach("checker"))
            if markers or self._checks:
                stack.enter_context(tools.attach("crash handler"))
            yield

    def _judge_findings(self) -> list[str]:
        """Waits for the devices, so that no fault is left for the next test. Returns what fails this one."""
        if not findings.has_started():
            return []
        stopped = _native.request("synchronize")
        if self._log is None:
            return [stopped] if stopped else []
        found = list(dict.fromkeys(findings.take_logged(self._log)))
        self._unmet -= {finding.kind for finding in found}
        failures = []
        for finding in (each for each in found if each.kind not in self._expected):
            if finding.severity == "error" or findings.start()["is_strict"]:
                failures.append(finding.text)
            else:
                warnings.warn_explicit(finding.text, FindingWarning, finding.file, finding.line)
        return [stopped] if stopped and not found else failures

    def _judge_phase(self, item: pytest.Item, phase: str) -> Generator[None, Any, Any]:
        try:
            result = yield
        except BaseException:
            if failures := self._judge_findings():
                item.add_report_section(phase, "findings", "".join(failures))
            raise
        if failures := self._judge_findings():
            pytest.fail("".join(failures).rstrip(), pytrace=False)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, Any]:
        self._expected = set()
        return (yield from self._judge_phase(item, "setup"))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, Any]:
        profiler = tools.profile() if self._baseline is not None else contextlib.nullcontext(None)
        with self._expecting(item), profiler as launches:
            result = yield from self._judge_phase(item, "call")
        if self._unmet:
            pytest.fail(
                f"the checker did not report {', '.join(sorted(self._unmet))}, which {_MARKER} names", pytrace=False
            )
        if launches is not None:
            self._compare(item, launches)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, Any, Any]:
        self._expected = set()
        return (yield from self._judge_phase(item, "teardown"))

    def _compare(self, item: pytest.Item, launches: list[tools.LaunchProfile]) -> None:
        estimates = item.stash.setdefault(_ESTIMATES, {})
        for launch in launches:
            estimates.setdefault(launch.kernel, []).append(launch.estimated_us)
        earlier = (self._baseline or {}).get(item.nodeid)
        if not earlier or self._config.getoption("belay_update_baseline"):
            return
        threshold = findings.start()["threshold"]
        comparison = _native.request("compare_estimates", baseline=earlier, run=estimates, threshold=threshold)
        if comparison["fails"]:
            pytest.fail(comparison["text"] + "--belay-update-baseline accepts the change", pytrace=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if report.when == "call" and _ESTIMATES in item.stash:
            report.belay_estimates = item.stash[_ESTIMATES]  # A report's members travel from xdist's workers.
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._has_run_test = True
        estimates = getattr(report, "belay_estimates", None)
        if estimates is None or self._baseline is None:
            return
        self._has_profiled |= bool(estimates)
        is_known = bool(self._baseline.get(report.nodeid))
        if report.passed and (self._config.getoption("belay_update_baseline") if is_known else estimates):
            self._new_estimates[report.nodeid] = estimates

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self._config, "workerinput") or not self._has_run_test:
            return
        fails = False
        if self._run is not None:
            verdict = _native.request("conclude_run", handle=self._run)
            self._last_words, fails = verdict["text"], verdict["fails"]
        if self._new_estimates:
            _baseline.update(self._baseline_file(), self._new_estimates)
            self._last_words += (
                f"belay: {self._baseline_file()} has new estimates for {len(self._new_estimates)} of the tests\n"
            )
        if self._baseline is not None and not self._has_profiled:
            self._last_words += "belay: error: no kernel ran to its end under Belay, so nothing was compared\n"
            fails = True
        if fails and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for line in self._last_words.splitlines():
            terminalreporter.write_line(line)
