"""The device `npu`. The CPU's result is the expected one, unless torch_npu is known to differ."""

import copy
import ctypes
import io

import pytest
import torch
import torch.nn.functional as functional
from support import twice

import torch_npu
from belay import _native
from torch_npu.testing import testcase

OPERATORS = {
    "arithmetic": lambda x: (x * 2 + 1).abs().sqrt() / x.sum(),
    "views": lambda x: x.view(-1)[3:].unfold(0, 4, 2).T.contiguous(),
    "in_place_on_a_view": lambda x: x.clone()[1:, ::2].add_(x[:-1, 1::2]),
    "indexing": lambda x: x[x > 0.5] + x[torch.tensor([0, 2], device=x.device)].sum(),
    "assignment": lambda x: x.clone().index_put_((torch.tensor([1], device=x.device),), x[0]),
    "several_results": lambda x: torch.cat([*x.sort(-1), *x.topk(2)], -1),
    "lists": lambda x: torch.stack(x.split(2)).cumsum(0),
    "resized_output": lambda x: torch.nonzero(x > 0.5, out=x.new_empty(0, dtype=torch.long)),
    "factories": lambda x: torch.arange(6, device=x.device) + torch.eye(6, device=x.device).tril() + x.new_ones(6),
    "numbers": lambda x: x.new_tensor([x.max().item(), torch.equal(x, x), x[0, 0]]),
    "layers": lambda x: functional.layer_norm(functional.conv1d(x[None], x[:, :, None][:, :4]), [6]).softmax(-1),
    "complex": lambda x: torch.view_as_complex(x.view(4, 3, 2)).conj().resolve_conj().imag,
    "casts": lambda x: (x * 9).T.to(torch.int8).to(torch.bfloat16),
    "growth": lambda x: x.clone().resize_(40)[:24],
    "copies": lambda x: copy.deepcopy(x),
}


@pytest.mark.parametrize("name", OPERATORS)
def test_aten_gives_the_result_of_the_cpu(name):
    x = torch.rand(4, 6, generator=torch.Generator().manual_seed(1))
    with torch_npu.npu.device(1):
        result = OPERATORS[name](x.npu())
    assert result.device == torch.device("npu:1")
    torch.testing.assert_close(result.cpu(), OPERATORS[name](x), rtol=0, atol=0)


def test_copies_convert_broadcast_and_rearrange():
    x = torch.arange(12).view(3, 4)
    on_device, on_host = torch.zeros(2, 4, 6, device="npu"), torch.zeros(4, 6, dtype=torch.half)
    on_device[:, :, ::2] = x.T
    on_host[:, 1::2] = on_device.to("npu:1")[1, :, ::2]
    assert on_host[:, 1::2].T.tolist() == x.tolist()
    assert on_host[:, ::2].count_nonzero() == 0
    saved = io.BytesIO()
    torch.save(on_device, saved)
    assert torch.equal(torch.load(io.BytesIO(saved.getvalue())), on_device)


def test_autograd_reaches_the_device():
    x = torch.arange(4.0).npu().requires_grad_()
    (x * x).sum().backward()
    assert x.grad.tolist() == [0, 2, 4, 6]


def test_follows_torch_npu_where_that_differs_from_the_cpu():
    x = torch.ones(2, 3).T.npu()
    assert (x.stride(), torch.empty_like(x).stride(), x.clone().stride()) == ((1, 3), (2, 1), (2, 1))
    assert x.double().dtype == torch.float32


def test_products_of_16_bit_floats_add_in_the_order_of_k():
    # In float, 2^24 + 1 is 2^24. So in this order each 1 is lost, and in any other some are kept.
    a = torch.tensor([[2.0**12, *[1] * 600, -(2.0**12)]]).half()
    b = torch.tensor([[2.0**12], *[[1]] * 600, [2.0**12]]).half()
    assert torch.mm(a.npu(), b.npu()).item() == 0
    x = torch.randint(-3, 4, (2, 5, 300)).bfloat16()
    assert torch.equal(torch.bmm(x.npu(), x.npu().mT).cpu(), torch.bmm(x.float(), x.float().mT).bfloat16())


def test_seeds_repeat_and_leave_the_cpu_alone():
    torch.manual_seed(3)
    state = torch.get_rng_state()
    first, second = torch.randn(5, device="npu"), torch.randn(5, device="npu")
    assert torch.equal(torch.get_rng_state(), state)
    assert not torch.equal(first, second)
    assert torch.equal(torch.randn(5, device="npu", generator=torch.Generator("npu").manual_seed(3)), first)


def test_fractal_nz_has_the_layout_of_the_device():
    x = torch.arange(20 * 40).view(20, 40).to(torch.int16)
    assert torch_npu.get_npu_format(torch_npu.npu_format_cast(x.npu(), 29)) == 2
    torch.npu.config.allow_internal_format = True
    blocked = torch_npu.npu_format_cast(x.npu(), 29)
    torch.npu.config.allow_internal_format = False
    stored = torch.empty(3, 32, 16, dtype=torch.int16)
    pointer, size = ctypes.c_void_p, ctypes.c_size_t(stored.nbytes)
    torch.npu.synchronize()
    assert _native.library().aclrtMemcpy(pointer(stored.data_ptr()), size, pointer(blocked.data_ptr()), size, 2) == 0
    for row in range(32):
        for column in range(48):
            assert stored[column // 16, row, column % 16] == (row * 40 + column if row < 20 and column < 40 else 0)
    blocked[3] = 7
    x[3] = 7
    assert torch.equal(blocked.cpu(), x)
    assert torch_npu.get_npu_format(blocked) == 29
    with pytest.raises(NotImplementedError, match="does not pack a tensor in FRACTAL_NZ"):
        torch_npu.npu_quantize(blocked, torch.ones(1).npu(), None, torch.quint4x2)
    with pytest.raises(NotImplementedError, match="no format 3"):
        torch_npu.npu_format_cast(x.npu(), 3)


def test_a_graph_replays_kernels_and_aten_on_new_values():
    x, total = torch.ones(8).npu(), torch.zeros(8).npu()
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = twice(x.flip(0)).cumsum(0)
        total += x
    assert total.count_nonzero() == 0
    torch.npu.empty_cache()
    for step in (1, 2):
        x.copy_(torch.arange(8) * step)
        graph.replay()
        assert y.tolist() == (2 * x.cpu().flip(0)).cumsum(0).tolist()
    assert total.tolist() == [3 * i for i in range(8)]
    with pytest.raises(RuntimeError, match="being captured"), torch.npu.graph(torch.npu.NPUGraph()):
        x.sum().item()


def test_counts_memory():
    before = torch.npu.memory_allocated()
    torch.npu.reset_peak_memory_stats()
    x = torch.empty(1000, device="npu")
    assert torch.npu.memory_allocated() == before + x.nbytes
    del x
    assert (torch.npu.memory_allocated(), torch.npu.max_memory_allocated()) == (before, before + 4000)
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(2**40, device="npu")


def test_a_fault_is_an_exception_and_the_device_goes_on():
    x = torch.ones(64).npu()
    with pytest.raises(RuntimeError, match="pointer to the host's memory"):
        twice(torch.ones(64), x).cpu()
    with pytest.raises(RuntimeError, match=r"of the float32\[8\] tensor of 32 bytes"):
        twice(x, torch.empty(8, device="npu")).sum().item()
    assert twice(x).sum().item() == 128


def test_refuses_by_name_what_it_lacks():
    with pytest.raises(AttributeError, match="does not have npu_fusion_attention"):
        torch_npu.npu_fusion_attention()
    with pytest.raises(NotImplementedError, match="does not take offset"):
        torch_npu.npu_quant_matmul(*[torch.ones(1)] * 3, offset=torch.ones(1))
    with pytest.raises(ImportError, match=r"2\.10 or newer, and this is 2\.9\.1"):
        torch_npu._backend.require_supported_torch("2.9.1+cpu")
    with pytest.raises(NotImplementedError, match="no torchair"):
        __import__("torchair").CompilerConfig()


def test_types_that_pytorch_lacks_are_numbers_that_extensions_take():
    assert (torch_npu.hifloat8, torch_npu.float8_e8m0fnu, torch_npu.float4_e2m1fn_x2) == (290, 293, 296)
    with pytest.raises(NotImplementedError, match="does not take dst_type"):
        torch_npu.npu_dynamic_quant(torch.ones(1), dst_type=torch_npu.hifloat8)


def test_built_in_operators_give_values_worked_out_by_hand():
    def npu(values, dtype=torch.float32):
        return torch.tensor(values, dtype=dtype).npu()

    y, reciprocal = torch_npu.npu_rms_norm(npu([[2, -2, 2, 2]]), npu([1, 2, 3, 4]), 0)
    assert (y.tolist(), reciprocal.tolist()) == ([[1, -2, 3, 4]], [[0.5]])
    assert torch_npu.npu_swiglu(npu([0, 100, 5, 3])).tolist() == [0, 300]
    quantised, step = torch_npu.npu_dynamic_quant(npu([[254, -5, 7], [0, 0, 0]]))
    assert (quantised.tolist(), step.tolist()) == ([[127, -2, 4], [0, 0, 0]], [2, 0])
    assert torch_npu.npu_quantize(npu([[9, 900]]), npu([2, 3]), npu([1, 0]), torch.qint8).tolist() == [[6, 127]]
    packed = torch_npu.npu_quantize(npu([[1, 2, 3, -1, 9, -9, 0, 7]]), npu([1]), None, torch.quint4x2, -1, False)
    assert packed.tolist() == [[0x7087F321]]
    a, b = npu([[127] * 3001], torch.int8), npu([[127, 1]] * 3001, torch.int8)
    exact = torch_npu.npu_quant_matmul(a, b, npu([1]), bias=npu([2, 0], torch.int32), output_dtype=torch.int32)
    assert exact.tolist() == [[127 * 127 * 3001 + 2, 127 * 3001]]
    half = npu([0x3F000000], torch.int64)
    assert torch_npu.npu_quant_matmul(a[:, :2], b[:2], half, output_dtype=torch.half).tolist() == [[16128, 127]]
    cache = npu([[0, 0]] * 3)
    torch_npu.npu_scatter_nd_update_(cache, npu([[2], [0]], torch.int32), npu([[1, 2], [3, 4]]))
    assert cache.tolist() == [[3, 4], [0, 0], [1, 2]]
    tokens, experts = npu([[1, 2], [3, 4]]), npu([[2, 0], [1, 2]], torch.int32)
    options = {"expert_num": 4, "expert_tokens_num_type": 1, "expert_tokens_num_flag": True}
    copies, places, counts, _ = torch_npu.npu_moe_init_routing_v2(tokens, experts, **options)
    assert copies.tolist() == [[1, 2], [3, 4], [1, 2], [3, 4]]
    assert (places.tolist(), counts.tolist()) == ([2, 0, 1, 3], [1, 1, 2, 0])
    assert torch_npu.npu_moe_token_unpermute(copies, places, npu([[1, 2], [4, 8]])).tolist() == [[3, 6], [36, 48]]


def test_paged_caches_give_back_the_tokens_of_each_sequence():
    keys, values = torch.zeros(3, 2, 1, 1).npu(), torch.zeros(3, 2, 1, 1).npu()
    tokens = torch.tensor([1.0, 2, 3, 4, 5]).view(5, 1, 1).npu()
    slots = torch.tensor([4, 5, -1, 0, 2]).npu()
    torch_npu.npu_scatter_pa_kv_cache(tokens, -tokens, keys, values, slots, cache_mode="Norm")
    assert keys.flatten().tolist() == [4, 0, 5, 0, 1, 2]

    tables = torch.tensor([[2, 0], [0, 1]], dtype=torch.int32).npu()
    key, value = torch.empty(4, 1, 1, device="npu"), torch.empty(4, 1, 1, device="npu")
    lengths, starts = torch.tensor([3, 1]).npu(), torch.tensor([0, 2]).npu()
    torch_npu.npu_gather_pa_kv_cache(keys, values, tables, lengths, key, value, seq_offset=starts)
    assert (key.flatten().tolist(), value.flatten().tolist()) == ([1, 2, 4, 5], [-1, -2, -4, -5])
    ends = torch.tensor([0, 3, 4]).npu()
    torch_npu.npu_gather_pa_kv_cache(keys, values, tables, ends, key, value, is_seq_lens_cumsum=True)
    assert key.flatten().tolist() == [1, 2, 4, 4]
    with pytest.raises(NotImplementedError, match="cache_mode='Norm'"):
        torch_npu.npu_scatter_pa_kv_cache(tokens, tokens, keys, values, slots)


def test_assert_rtol_equal_allows_a_share_of_outliers():
    case, x = testcase.TestCase(), torch.ones(2000).half()
    case.assertRtolEqual(x.npu(), torch.cat([x[2:], x[:2] * 2]))
    for wrong in (torch.cat([x[3:], x[:3] * 2]), x * float("inf"), x * float("nan"), x.float(), x[1:]):
        with pytest.raises(AssertionError):
            case.assertRtolEqual(x, wrong)


def test_transfer_to_npu_moves_a_cuda_program(run):
    program = """
        import torch
        from torch_npu.contrib import transfer_to_npu
        torch.cuda.set_device("cuda:2")
        print(torch.ones(1).cuda().device, torch.rand(1, device=torch.device("cuda:1")).device)
    """
    assert run("python", "main.py", files={"main.py": program}) == (0, "npu:2 npu:1\n")
