"""Sessions of pytest and plain scripts, as a user starts them."""

import json

import pytest
from support import STORE_LINE

SUITE = """
    import multiprocessing, subprocess, sys
    import pytest, torch
    from support import LACKS_EVENT, twice

    def race():
        twice(torch.ones(64).npu(), flaw=LACKS_EVENT)

    def test_races():
        race()

    def test_is_sound():
        assert twice(torch.ones(64).npu()).sum() == 128

    def test_races_again():
        race()

    def test_races_in_a_fork():
        child = multiprocessing.get_context("fork").Process(target=race)
        child.start()
        child.join()

    def test_faults_and_never_waits():
        twice(torch.ones(64).npu(), torch.empty(8, device="npu"))

    def test_warns():
        twice(torch.ones(8).npu(), torch.empty(16, device="npu")).cpu()

    @pytest.mark.belay_expects("pipe-race")
    def test_expects_its_race():
        race()

    @pytest.mark.belay_expects("pipe-race")
    def test_expects_in_vain():
        test_is_sound()

    @pytest.mark.belay_expects("pipe_race")
    def test_expects_no_kind():
        race()
"""
ALWAYS_FAIL = {"test_faults_and_never_waits", "test_expects_in_vain", "test_expects_no_kind"}


def failed(output):
    return {line.split("::")[1].split()[0] for line in output.splitlines() if line.startswith("FAILED ")}


@pytest.mark.parametrize("options", [["--belay-check"], ["--belay-check", "-n", "2"]])
def test_a_finding_fails_the_test_that_caused_it(run, tmp_path, options):
    status, output = run("python", "-m", "pytest", *options, files={"test_it.py": SUITE}, BELAY_CHECK_SARIF="out.sarif")
    assert failed(output) == ALWAYS_FAIL | {"test_races", "test_races_again", "test_races_in_a_fork"}, output
    assert status == 1
    assert f"kernels.asc:{STORE_LINE}: error: [pipe-race]" in output
    assert "note: in Python, from here" in output
    assert "FindingWarning" in output
    rules = {result["ruleId"] for result in json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]}
    assert rules == {"pipe-race", "out-of-bounds", "uninitialized"}


def test_without_an_option_only_faults_and_markers_count(run):
    _, output = run("python", "-m", "pytest", files={"test_it.py": SUITE})
    assert failed(output) == ALWAYS_FAIL, output


def test_an_expected_finding_leaves_the_session_clean(run):
    status, output = run("python", "-m", "pytest", "--belay-check", "-k", "its_race", files={"test_it.py": SUITE})
    assert status == 0, output


def test_a_session_that_checks_nothing_fails(run):
    files = {"test_it.py": "def test_nothing(): pass"}
    assert run("python", "-m", "pytest", files=files)[0] == 0
    for option, message in [("--belay-check", "nothing was checked"), ("--belay-profile", "nothing was compared")]:
        status, output = run("python", "-m", "pytest", option, files=files)
        assert (status, message in output) == (1, True), output
    status, output = run("python", "-m", "pytest", "--belay-shake", "many", files=files)
    assert (status, "BELAY_SHAKE is 'many'" in output) == (4, True), output


def test_shake_reaches_streams(run):
    suite = """
        import torch
        from support import twice

        def test_waits():
            assert twice(torch.ones(64).npu() + 1).sum() == 256

        def test_does_not_wait():
            for _ in range(8):
                x, y = torch.ones(64).npu(), torch.zeros(64).npu()
                with torch.npu.stream(torch.npu.Stream()):
                    twice(x, y)
                assert y.sum() == 128
    """
    _, output = run("python", "-m", "pytest", "--belay-shake=1", files={"test_it.py": suite})
    assert failed(output) == {"test_does_not_wait"}, output


def test_profile_keeps_a_baseline_for_each_test(run, tmp_path):
    suite = """
        import os, torch
        from support import twice

        def test_steady():
            twice(torch.ones(64).npu())

        def test_slowing():
            twice(torch.ones(64).npu(), repeats=int(os.environ["REPEATS"]))
    """
    command = ("python", "-m", "pytest", "--belay-profile")
    baseline = tmp_path / "belay-baseline.json"
    assert run(*command, "-n", "1", files={"test_it.py": suite}, REPEATS="1")[0] == 0
    first = baseline.read_text()
    _, output = run(*command, REPEATS="50")
    assert (failed(output), baseline.read_text()) == ({"test_slowing"}, first), output
    assert run(*command, "--belay-update-baseline", "-k", "slowing", REPEATS="50")[0] == 0
    before, after = (json.loads(text)["tests"] for text in (first, baseline.read_text()))
    assert after["test_it.py::test_steady"] == before["test_it.py::test_steady"]
    assert after["test_it.py::test_slowing"]["twice"] > before["test_it.py::test_slowing"]["twice"]
    baseline.write_text(first[:40])
    status, output = run(*command)
    assert (status, "cannot read the baseline" in output, baseline.read_text()) == (4, True, first[:40])


def test_cover_counts_the_launches_of_this_session(run, tmp_path):
    suite = "import torch, support\ndef test_it(): support.twice(torch.ones(64).npu(), repeats=3)"
    for _ in range(2):
        status, output = run("python", "-m", "pytest", "--belay-cover", "out", files={"test_it.py": suite})
        assert status == 0, output
        assert f"DA:{STORE_LINE},3\n" in (tmp_path / "out/coverage.info").read_text()


def test_a_plain_script_takes_variables(run):
    script = "import torch, support\nsupport.twice(torch.ones(64).npu(), flaw=support.LACKS_EVENT)"
    status, output = run("python", "main.py", files={"main.py": script}, BELAY_CHECK="1")
    assert (status, "[pipe-race]" in output, "note: in Python, from here" in output) == (1, True, True), output


def test_ctrl_c_stops_a_launch_and_the_interpreter_goes_on(run):
    # The timer's thread can only run if the launch has released the interpreter's lock.
    script = """
        import os, signal, threading, torch
        from support import NEVER_ENDS, twice

        signal.signal(signal.SIGINT, signal.default_int_handler)
        x = twice(torch.ones(64).npu())
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            twice(x, flaw=NEVER_ENDS)
        except KeyboardInterrupt:
            print("went on")
    """
    status, output = run("python", "main.py", files={"main.py": script}, BELAY_TIME_LIMIT="60")
    assert (status, "the launch was interrupted" in output, "went on" in output) == (0, True, True), output
