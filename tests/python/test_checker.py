"""aten's own reads and writes, under the checker."""

import ctypes

import pytest
import torch
from support import KERNELS, LACKS_EVENT, STORE_LINE, twice

import belay


def kinds_of(program):
    with belay.check() as findings:
        program()
        torch.npu.synchronize()
    return [finding.kind for finding in findings]


def half_written():
    return twice(torch.ones(16, device="npu"), torch.empty(32, device="npu"))


def test_a_finding_has_the_line_of_the_kernel_and_that_of_python():
    with belay.check() as findings:
        twice(torch.ones(64).npu(), flaw=LACKS_EVENT)
    (race,) = findings
    assert (race.kind, race.file, race.line, race.kernel) == ("pipe-race", str(KERNELS), STORE_LINE, "twice")
    assert "LaunchTwice(" in str(race).splitlines()[-1]


@pytest.mark.parametrize(
    ("use", "is_reported"),
    [
        (lambda y: y.cpu(), True),
        (lambda y: y[:16].cpu(), False),
        (lambda y: (y + 1).cpu(), True),
        (lambda y: (y + 1)[:16].cpu(), False),
        (lambda y: y.view(2, 16).T.contiguous().half()[:, 0].cpu(), False),
        (lambda y: y.view(2, 16).T.contiguous().half()[:, 1].cpu(), True),
        (lambda y: y.sum().item(), True),
        (lambda y: y.view(2, 16).sum(1)[0].item(), False),
        (lambda y: y[torch.tensor([3, 15]).npu()].cpu(), False),
        (lambda y: y[torch.tensor([3, 16]).npu()].cpu(), True),
        (lambda y: y.index_fill_(0, torch.arange(16, 32).npu(), 5).cpu(), False),
        (lambda y: y.index_fill_(0, torch.arange(16, 31).npu(), 5).cpu(), True),
        (lambda y: y.nonzero(), True),
        (lambda y: y[:16].index_select(0, y[16:].view(torch.int32)), True),
        (lambda y: y.normal_().cpu(), False),
        (lambda y: twice(y.zero_()).cpu(), False),
    ],
)
def test_undefined_bytes_flow_through_aten_and_are_reported_where_they_matter(use, is_reported):
    assert kinds_of(lambda: use(half_written())) == (["uninitialized"] if is_reported else [])


def test_a_finding_in_host_code_names_the_tensor_and_the_python_line():
    with belay.check() as findings:
        half_written().cpu()
    (finding,) = findings
    assert "the float32[32] tensor" in finding.message
    assert finding.python_file == __file__
    assert "half_written().cpu()" in finding.text


@pytest.mark.parametrize("waits", [False, True])
@pytest.mark.parametrize("consume", [twice, torch.neg])
@pytest.mark.parametrize("produce", [twice, torch.neg])
def test_kernels_and_aten_race_across_streams_unless_one_waits(produce, consume, waits):
    def program():
        x, side = torch.ones(64).npu(), torch.npu.Stream()
        y = produce(x)
        if waits:
            side.wait_stream(torch.npu.current_stream())
        with torch.npu.stream(side):
            consume(y)

    assert kinds_of(program) == ([] if waits else ["stream-race"])


@pytest.mark.parametrize("is_recorded", [False, True])
def test_memory_that_another_stream_uses_must_be_recorded(is_recorded):
    def program():
        x, y, side = torch.ones(64).npu(), torch.empty(64).npu(), torch.npu.Stream()
        with torch.npu.stream(side):
            twice(x, y)
        if is_recorded:
            x.record_stream(side)
        del x
        torch.empty(64, device="npu")

    assert kinds_of(program) == ([] if is_recorded else ["stream-race"])


def test_memory_outlives_its_tensor_until_the_next_allocation():
    class Stale:
        def __init__(self):
            address = torch.ones(64).npu().data_ptr()
            self.data_ptr, self.numel = (lambda: address), (lambda: 64)

    y = torch.empty(64, device="npu")
    assert twice(Stale(), y).sum() == 128
    stale = Stale()
    with pytest.raises(RuntimeError, match="may have been freed"):
        twice(stale, torch.empty(64, device="npu")).cpu()


@pytest.mark.parametrize("waits", [False, True])
def test_pinned_memory_is_in_use_until_the_host_waits(waits):
    def program():
        twice(torch.ones(64).pin_memory().to("npu", non_blocking=True))
        result = torch.ones(64).npu().to("cpu", non_blocking=True)
        if waits:
            torch.npu.current_stream().synchronize()
        assert result.is_pinned()
        assert result.sum() == 64

    assert kinds_of(program) == ([] if waits else ["stream-race"])


def test_the_host_cannot_read_a_tensor_of_the_device():
    assert kinds_of(lambda: ctypes.string_at(torch.ones(8).npu().data_ptr(), 4)) == ["out-of-bounds"]


def test_shaking_shows_a_missing_event():
    def results(flaw):
        for seed in range(8):
            with belay.shake(seed):
                yield twice(torch.ones(64).npu(), flaw=flaw).sum().item()

    assert set(results(0)) == {128}
    assert set(results(LACKS_EVENT)) != {128}
    with pytest.raises(belay.Error, match="plain runs"), belay.check(), belay.shake(1):
        pass
