"""`belay test`, run as a user would on a repository with one operator."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

DOUBLING = Path(__file__).parent.parent / "runtime/operators/projects/doubling"
HEADING = "testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes,precision_tolerances"
GOLDEN = """
import os, sys, time
__golden__ = {"kernel": {"doubling": "double"}}
def double(x, testcase_name, **_):
    if testcase_name == "raises":
        raise ValueError("no <b>luck</b>")
    if testcase_name == "hangs":
        time.sleep(1000)
    if testcase_name == "imports":
        import no_such_module
    if testcase_name == "crashes":
        os.abort()
    return x[0] * 2 if testcase_name == "scalar" else x + x
"""


def row(name, shape="(5, 7)", type_name="float32", mistake=0):
    tensors = f'"({shape},)","(\'{type_name}\',)"'
    return f'{name},doubling,{tensors},{tensors},"{{\'mistake\': {mistake}}}","((0.001, 0.001),)"'


@pytest.fixture(scope="module")
def shared_repository(tmp_path_factory):
    """One folder for all tests, so that they share the compiled operator."""
    root = tmp_path_factory.mktemp("my repository")
    shutil.copytree(DOUBLING, root / "math/doubling")
    (root / "math/doubling/tests/assets").mkdir(parents=True)
    (root / "math/doubling/tests/st").mkdir()
    (root / "math/doubling/tests/assets/golden.py").write_text(GOLDEN)
    return root


@pytest.fixture
def run(shared_repository):
    def run_cases(table, *options):
        data = table if isinstance(table, bytes) else "\n".join([HEADING, *table, ""]).encode()
        (shared_repository / "math/doubling/tests/st/ttk_kernel_doubling.csv").write_bytes(data)
        command = ["belay", "test", ".", *options]
        return subprocess.run(command, cwd=shared_repository, capture_output=True, text=True, timeout=280)

    return run_cases


def verdicts(result):
    return dict(re.findall(r"doubling (\S+): (passed|failed|could not run)", result.stdout))


def test_each_trouble_fails_only_its_own_case(run, shared_repository):
    table = [
        row("right"),
        'halves,doubling,"((5, 7),)","(\'float16\',)",ELEWISE,"(\'float16\',)",,',
        row("empty", shape="(0, 3)"),
        row("scalar", shape="()"),
        row("wrong", mistake=8).replace("8}", "8, 'axes': 1}"),
        row("races", shape="(3,)", mistake=5),
        row("tiling", mistake=7).replace("'mistake'", "'mistake_in__'"),
        row("damaged").replace("(5, 7)", "(5, 7"),
        *map(row, ["raises", "imports", "crashes", "last"]),
    ]
    result = run(table, "--check", "--junit", "out/results.xml", "--html", "out/results.html")
    assert result.returncode == 1
    assert verdicts(result) == {
        **dict.fromkeys(["right", "halves", "empty", "scalar", "last"], "passed"),
        **dict.fromkeys(["wrong", "races", "tiling"], "failed"),
        **dict.fromkeys(["damaged", "raises", "imports", "crashes"], "could not run"),
    }
    for cause in (
        "y differs in 35 of 35 values",
        "the operator has no attribute axes",
        "[pipe-race]",
        "ttk_kernel_doubling.csv:9: input_shapes is no Python literal",
        "the reference raised ValueError",
        "needs the Python module no_such_module",
        "the reference ended its process",
        "12 cases: 5 passed, 3 failed, 4 could not run, 0 skipped",
    ):
        assert cause in result.stdout

    suite = ElementTree.parse(shared_repository / "out/results.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["12", "3", "4"]
    page = (shared_repository / "out/results.html").read_text()
    assert "no &lt;b&gt;luck" in page
    assert "<b>luck" not in page

    repeat = re.search(r"belay test .*--case=races.*", result.stdout)[0]
    again = subprocess.run(repeat, shell=True, cwd=shared_repository, capture_output=True, text=True)
    assert (again.returncode, verdicts(again)) == (1, {"races": "failed"})

    # Everything is compiled by now, so a short limit stops only the reference.
    result = run([row("hangs"), row("after")], "--check", "--jobs", "1", "--timeout", "10")
    assert verdicts(result) == {"hangs": "could not run", "after": "passed"}
    assert "did not end within 10 s" in result.stdout


def test_a_table_reads_the_same_however_it_was_saved(run):
    text = "\n".join([HEADING, row("right"), row("wrong", mistake=8), ""])
    with_semicolons = re.sub(r'("[^"]*")|,', lambda found: found[1] or ";", text)
    saved = [
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        ("sep=;\n" + with_semicolons + ";;;;;;;\n").encode(),
        text.replace("'", "\u2019").rstrip().encode(),
        text.replace(HEADING, HEADING + ",remark").replace('"\n', '",\u7528\u4f8b\n').encode("gbk"),
    ]
    for data in saved:
        assert verdicts(run(data)) == {"right": "passed", "wrong": "failed"}, data


def test_a_name_outside_ascii_is_shown_in_any_locale(run, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("PYTHONUTF8", "0")
    assert verdicts(run([row("\u7528\u4f8b")])) == {"\u7528\u4f8b": "passed"}


def test_a_run_in_which_nothing_ran_fails(run):
    result = run([row("large", shape="(1024, 1024)")], "--max-mib", "1")
    assert result.returncode == 1
    assert "1 skipped because it is larger than --max-mib" in result.stdout
    assert "no case ran" in result.stderr


@pytest.mark.parametrize(
    ("returned", "verdict"),
    [
        ("[[x[0] * 0 + 1, x[1] * 0 + 10], bias]", "passed"),
        ("[x[0] * 0 + 1, x[1] * 0 + 10, bias]", "passed"),
        (
            "[x[0] * 0 + 1, x[1] * 0 + 10, bias, bias]",
            "could not run: the function that adjusts the inputs returns more",
        ),
    ],
)
def test_adjusted_inputs_may_spell_out_a_dynamic_one(tmp_path, returned, verdict):
    operator = shutil.copytree(DOUBLING.parent / "sum_list", tmp_path / "sum_list")
    (operator / "tests/assets").mkdir(parents=True)
    (operator / "tests/assets/golden.py").write_text(
        '__input__ = {"kernel": {"sum_list": "adjust"}}\n'
        '__golden__ = {"kernel": {"sum_list": "expected"}}\n'
        f"def adjust(x, bias, **_): return {returned}\n"
        "def expected(x, bias, **_): return bias + 32\n"
    )
    inputs = "\"(((9,), (9,)), (9,))\",\"(('float32', 'float32'), 'float32')\""
    case = f'pair,sum_list,{inputs},"((9,),)","(\'float32\',)","{{\'weights\': [2.0, 3.0]}}",'
    (operator / "tests/ttk_kernel_sum_list.csv").write_text(f"{HEADING}\n{case}\n")
    result = subprocess.run(["belay", "test", operator], capture_output=True, text=True)
    assert f"sum_list pair: {verdict}" in result.stdout, result.stdout + result.stderr


def test_shards_share_out_the_operators(tmp_path):
    for name in "abcde":
        (tmp_path / name / "op_host").mkdir(parents=True)
    outputs = [
        subprocess.run(["belay", "test", tmp_path, "--shard", shard], capture_output=True, text=True)
        for shard in ("1/2", "2/2", "3/2")
    ]
    assert "3 operators:" in outputs[0].stdout
    assert "2 operators:" in outputs[1].stdout
    assert (outputs[2].returncode, "is no share" in outputs[2].stderr) == (2, True)


def test_the_example_passes_its_own_cases():
    example = Path(__file__).parents[2] / "docs/examples/scaled_add"
    result = subprocess.run(["belay", "test", example, "--check"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "2 cases: 2 passed, 0 failed, 0 could not run, 0 skipped" in result.stdout
