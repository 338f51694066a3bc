from pathlib import Path

import pytest
import torch

import torch_npu

torch.ops.load_library(Path(__file__).parent / "build/libexample_ops.so")


@pytest.mark.parametrize("length", [1, 2048, 50_001])
def test_scale(length):
    x = torch.randn(length)
    y = torch.ops.example.scale(x.npu(), 2.5)
    torch.testing.assert_close(y.cpu(), 2.5 * x)


def test_takes_a_transposed_tensor():
    x = torch.randn(30, 70)
    torch.testing.assert_close(torch.ops.example.scale(x.npu().T, 2).cpu(), 2 * x.T)


def test_refuses_another_type():
    with pytest.raises(RuntimeError, match="Half"):
        torch.ops.example.scale(torch.ones(8).half().npu(), 2)


def test_replays_in_a_graph():
    x = torch.zeros(100).npu()
    graph = torch_npu.npu.NPUGraph()
    with torch_npu.npu.graph(graph):
        y = torch.ops.example.scale(x + 1, 3)
    x.fill_(4)
    graph.replay()
    assert y.tolist() == [15] * 100
