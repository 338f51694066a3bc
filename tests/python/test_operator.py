import concurrent.futures
import json
import shutil

import ml_dtypes
import numpy as np
import pytest
import torch
from support import ROOT

import belay
import torch_npu
from belay import _arrays

PROJECTS = ROOT / "tests/runtime/operators/projects"


@pytest.fixture(scope="module")
def scaled_add():
    return belay.Operator(ROOT / "docs/examples/scaled_add")


@pytest.fixture(scope="module")
def partial_copy():
    return belay.Operator(PROJECTS / "partial_copy")


def whole_numbers(shape, seed=0):
    return np.random.default_rng(seed).integers(-50, 50, shape).astype(np.float32)


def test_repeats_a_call_with_new_values_shapes_and_attributes(scaled_add):
    for seed, (shape, scale) in enumerate(
        [((3, 5), 2), ((3, 5), 2), ((3, 5), -0.5), ((15,), 2), ((3, 5), 2), ((0, 4), 1)]
    ):
        x, y = whole_numbers(shape, seed), whole_numbers(shape, seed + 100)
        z = scaled_add(x=x, y=y, scale=scale)
        assert (z.dtype, z.shape) == (np.float32, shape)
        np.testing.assert_array_equal(z, x + scale * y)


def test_takes_views_other_byte_orders_and_dlpack(scaled_add):
    x, y = whole_numbers((6, 4)), whole_numbers((4, 6), 1)
    y.flags.writeable = False
    np.testing.assert_array_equal(scaled_add(x=x.T, y=y), x.T + y)
    np.testing.assert_array_equal(scaled_add(x=x.astype(">f4"), y=torch.tensor(y).T), x + y.T)


def test_threads_share_an_operator(scaled_add):
    def is_right(seed):
        x = whole_numbers(64, seed)
        return all((scaled_add(x=x, y=x) == 2 * x).all() for _ in range(50))

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_right, range(8)))


def test_takes_a_list_and_an_absent_input():
    sum_list = belay.Operator(PROJECTS / "sum_list")
    y = sum_list(x=[np.arange(32, dtype=np.float32), torch.full([32], 3.0)], bias=None, weights=[2, 1])
    assert y.tolist() == [2 * i + 3 for i in range(32)]


@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_dlpack_brings_the_types_that_numpy_lacks(name):
    array = _arrays.to_array("x", torch.tensor([[1.5, -2], [0.25, 6]]).to(getattr(torch, name)).T)
    assert (array.dtype, array.tolist()) == (getattr(ml_dtypes, name), [[1.5, 0.25], [-2, 6]])


def test_gives_several_outputs_in_the_shapes_that_the_kernel_chose():
    select = belay.Operator(PROJECTS / "select")
    x, total = np.arange(8, dtype=np.int32), np.array([100], np.int32)
    for limit in (4, 1):  # The tiling function reads this value, so the second call cannot repeat the first.
        y, count, new_total = select(x=x, limit=np.array([limit]), total=total)
        assert y.tolist() == list(range(limit + 1, 8))
        assert (count.tolist(), new_total.tolist(), total.tolist()) == ([7 - limit, 7], [107 - limit], [100])


def test_packs_the_first_element_into_the_low_bits():
    values = np.array([[1, -2, 7], [-8, 0, 3]], ml_dtypes.int4)
    assert _arrays.pack(values, 4).tolist() == [0xE1, 0x87, 0x30]
    holder = np.array([[0xE1, 0x87, 0x30], [9, 9, 9]], np.uint8).view(ml_dtypes.int4)
    assert _arrays.unpack(holder, 4).tolist() == values.tolist()


def test_an_unwritten_element_is_never_zero_or_an_earlier_result(partial_copy):
    x = np.ones(32, np.float16)
    partial_copy(x=x, count=32)
    y = partial_copy(x=x, count=16)
    assert (y[:16] == 1).all()
    assert np.isnan(y[16:]).all()


def test_check_collects_findings_as_values(partial_copy):
    racy = belay.Operator(PROJECTS / "partial_copy", options=["--cce-auto-sync=off"])
    x = np.ones(32, np.float16)
    with belay.check() as findings:
        partial_copy(x=x, count=32)
        assert findings == []
        racy(x=x, count=32)
    (race,) = findings
    assert (race.kind, race.severity, race.line, race.python_file) == ("pipe-race", "error", 22, __file__)
    assert race.file.endswith("op_kernel/partial_copy.cpp")
    with belay.check() as findings:
        partial_copy(x=x, count=16)
    assert [each.kind for each in findings] == ["uninitialized"]
    assert "the tensor y, float16[32]" in findings[0].message


def test_a_fault_carries_its_findings_and_the_next_call_works(partial_copy):
    x = np.ones(16, np.float16)
    with pytest.raises(belay.KernelFault, match=r"the tensor y, float16\[16\]") as raised:
        partial_copy(x=np.ones(16, np.float16), count=64)
    assert [each.kind for each in raised.value.findings] == ["out-of-bounds"]
    assert (partial_copy(x=x, count=16) == x).all()


def test_profile_gives_each_launch(scaled_add):
    with belay.profile() as launches:
        for length in (64, 64 << 12):
            scaled_add(x=whole_numbers(length), y=whole_numbers(length))
    small, large = launches
    assert 0 < small.estimated_us < large.estimated_us
    assert large.summary["written_bytes"] == 4 * (64 << 12)


def test_a_trace_of_torch_npu_has_the_estimates_of_the_scheduled_steps(scaled_add, tmp_path):
    def launch(step):
        scaled_add(x=whole_numbers(64 << 4 * step), y=whole_numbers(64 << 4 * step))

    with belay.profile() as expected:
        launch(1)
        launch(2)
    ready = []
    schedule = torch_npu.profiler.schedule(wait=1, active=2, repeat=1)
    with torch_npu.profiler.profile(schedule=schedule, on_trace_ready=ready.append) as profile:
        for step in range(4):
            launch(step)
            profile.step()
    profile.export_chrome_trace(tmp_path / "trace.json")
    first, second = (launch.estimated_us for launch in expected)
    events = json.loads((tmp_path / "trace.json").read_text())
    assert [(each["name"], each["ts"], each["dur"]) for each in events] == [
        ("ScaledAdd", 0, first),
        ("ScaledAdd", first, second),
    ]
    assert ready == [profile]
    with pytest.raises(NotImplementedError, match="without with_stack"):
        torch_npu.profiler.profile(with_stack=True)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"count": None}, belay.Error, "needs the attribute count"),
        ({"x": None}, belay.Error, "needs the tensor x"),
        ({"count": 1.5}, TypeError, "count is 1.5, and must be an int"),
        ({"count": 2**70}, TypeError, "of 64 bits"),
        ({"cuont": 1}, TypeError, "has no cuont; it takes x, count"),
        ({"x": [1, 2]}, TypeError, "x is a list"),
        ({"x": np.ones(32, np.float32)}, belay.Error, "float32"),
        ({"x": np.array(["text"])}, belay.Error, "no kernel can have the type"),
        ({"x": np.ones(3, np.float16)}, belay.Error, "asked for no blocks"),
    ],
)
def test_names_the_cause_of_a_bad_call(partial_copy, arguments, error, message):
    with pytest.raises(error, match=message):
        partial_copy(**({"x": np.ones(32, np.float16), "count": 16} | arguments))


def test_names_the_cause_of_a_bad_project_or_shape(scaled_add, tmp_path):
    with pytest.raises(belay.Error, match="no folder op_host"):
        belay.Operator(tmp_path)
    with pytest.raises(belay.Error, match="Ascend1"):
        belay.Operator(PROJECTS / "partial_copy", soc="Ascend1")
    with pytest.raises(belay.Error, match=r"shape inference .* x float32\[2\], y float32\[3\]"):
        scaled_add(x=whole_numbers(2), y=whole_numbers(3))
    with pytest.raises(TypeError, match=r"call \.cpu\(\)"):
        scaled_add(x=torch.ones(2).npu(), y=whole_numbers(2))
    broken = shutil.copytree(PROJECTS / "partial_copy", tmp_path / "partial_copy")
    (broken / "op_host/more.cpp").write_text("not C++")
    with pytest.raises(belay.CompileError):
        belay.Operator(broken)


def test_hints_take_the_place_of_inference(partial_copy):
    y = partial_copy.with_hints(shapes={"y": (2, 8)})(x=np.arange(32, dtype=np.float16), count=16)
    assert y.tolist() == [list(range(8)), list(range(8, 16))]
