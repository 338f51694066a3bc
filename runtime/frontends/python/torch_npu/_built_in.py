"""The built-in operators that test suites use as references, composed of aten's. Each computes in float."""

from collections.abc import Sequence
from typing import Any

import torch

__all__ = [
    "empty_with_format",
    "get_npu_format",
    "npu_dynamic_quant",
    "npu_format_cast",
    "npu_gather_pa_kv_cache",
    "npu_moe_init_routing_v2",
    "npu_moe_token_unpermute",
    "npu_quant_matmul",
    "npu_quantize",
    "npu_rms_norm",
    "npu_scatter_nd_update",
    "npu_scatter_nd_update_",
    "npu_scatter_pa_kv_cache",
    "npu_swiglu",
]

_ND = 2
_FRACTAL_NZ = 29


def _refuse_given(operator: str, **arguments: Any) -> None:
    if given := [name for name, value in arguments.items() if value is not None]:
        raise NotImplementedError(f"Belay's {operator} does not take {', '.join(given)}")


def get_npu_format(tensor: torch.Tensor) -> int:
    return int(torch.ops.belay.format_of(tensor))


def empty_with_format(
    size: tuple[int, ...], dtype: torch.dtype | None = None, device: torch.device | str = "npu", acl_format: int = _ND
) -> torch.Tensor:
    torch.get_device_module("npu").init()
    tensor: torch.Tensor = torch.ops.belay.empty_with_format(
        size, dtype or torch.get_default_dtype(), torch.device(device), int(acl_format), False
    )
    return tensor


def npu_format_cast(input: torch.Tensor, acl_format: int, customize_dtype: Any = None) -> torch.Tensor:
    _refuse_given("npu_format_cast", customize_dtype=customize_dtype)
    if get_npu_format(input) == int(acl_format):
        return input
    return empty_with_format(input.shape, input.dtype, input.device, acl_format).copy_(input)


def npu_rms_norm(input: torch.Tensor, gamma: torch.Tensor, epsilon: float = 1e-6) -> tuple[torch.Tensor, torch.Tensor]:
    """Normalises over the axes that gamma has. Also returns the reciprocal of the root of the mean square."""
    values = input.float()
    reciprocal = torch.rsqrt(values.square().mean(dim=tuple(range(-gamma.dim(), 0)), keepdim=True) + epsilon)
    return (values * reciprocal * gamma.float()).to(input.dtype), reciprocal


def npu_swiglu(input: torch.Tensor, dim: int = -1) -> torch.Tensor:
    if input.size(dim) % 2 != 0:
        raise RuntimeError(f"npu_swiglu halves the axis {dim}, whose extent is {input.size(dim)}")
    gate, values = input.float().chunk(2, dim)
    return (torch.nn.functional.silu(gate) * values).to(input.dtype)


def npu_dynamic_quant(
    input: torch.Tensor, *, smooth_scales: torch.Tensor | None = None, dst_type: torch.dtype = torch.int8, **others: Any
) -> tuple[torch.Tensor, torch.Tensor]:
    """Scales each row so that its largest magnitude is 127. Also returns each row's step."""
    _refuse_given("npu_dynamic_quant", dst_type=None if dst_type == torch.int8 else dst_type, **others)
    values = input.float() if smooth_scales is None else input.float() * smooth_scales.float()
    step = values.abs().amax(dim=-1, keepdim=True) / 127
    return (values / step).nan_to_num(0).round().to(torch.int8), step.squeeze(-1)


def npu_quantize(
    input: torch.Tensor,
    scales: torch.Tensor,
    zero_points: torch.Tensor | None,
    dtype: torch.dtype,
    axis: int = 1,
    div_mode: bool = True,
) -> torch.Tensor:
    """For quint4x2, eight signed 4-bit values share an int32, the first in its lowest bits."""
    stored = {torch.qint8: torch.int8, torch.quint8: torch.uint8, torch.qint32: torch.int32}.get(dtype, dtype)
    if stored not in (torch.int8, torch.uint8, torch.int32, torch.quint4x2):
        raise NotImplementedError(f"Belay's npu_quantize does not give {dtype}")
    if stored == torch.quint4x2 and get_npu_format(input) == _FRACTAL_NZ:
        raise NotImplementedError("Belay's npu_quantize does not pack a tensor in FRACTAL_NZ")

    def along_axis(factors: torch.Tensor) -> torch.Tensor:
        trailing_axes = input.dim() - 1 - axis % input.dim() if factors.dim() == 1 else 0
        return factors.float().reshape(*factors.shape, *[1] * trailing_axes)

    values = input.float() / along_axis(scales) if div_mode else input.float() * along_axis(scales)
    values = (values if zero_points is None else values + along_axis(zero_points)).round()
    if stored != torch.quint4x2:
        limits = torch.iinfo(stored)
        return values.clamp(-(2**40), 2**40).long().clamp(limits.min, limits.max).to(stored)
    nibbles = values.clamp(-8, 7).to(torch.int8).view(torch.uint8) & 0xF
    return (nibbles[..., 0::2] | nibbles[..., 1::2] << 4).view(torch.int32)


def _exact_product(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    # A float holds the sum of this many products of int8 exactly, and its products are much quicker than integers'.
    depth = 1024
    parts = zip(torch.split(left.float(), depth, -1), torch.split(right.float(), depth, -2), strict=True)
    return torch.stack([(a @ b).int() for a, b in parts]).sum(0, dtype=torch.int32)


def npu_quant_matmul(
    x1: torch.Tensor,
    x2: torch.Tensor,
    scale: torch.Tensor,
    *,
    pertoken_scale: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    output_dtype: torch.dtype | None = None,
    **others: Any,
) -> torch.Tensor:
    """An int32 bias is added before the scales, and a float one after them."""
    _refuse_given("npu_quant_matmul", **others)
    if (
        x1.dtype != torch.int8
        or x2.dtype != torch.int8
        or output_dtype not in (torch.float16, torch.bfloat16, torch.int32)
    ):
        raise NotImplementedError("Belay's npu_quant_matmul multiplies int8, and gives float16, bfloat16 or int32")
    sums = _exact_product(x1, x2)
    if bias is not None and bias.dtype == torch.int32:
        sums, bias = sums + bias, None
    if output_dtype == torch.int32:
        _refuse_given("npu_quant_matmul to int32", pertoken_scale=pertoken_scale, float_bias=bias)
        return sums
    if scale.dtype == torch.int64:
        # The low word is a float, of which Fixpipe takes the first 19 bits.
        scale = (scale.int() & ~0x1FFF).view(torch.float32)
    result = sums.float() * scale.float()
    if pertoken_scale is not None:
        result *= pertoken_scale.float().unsqueeze(-1)
    return (result if bias is None else result + bias.float()).to(output_dtype)


def npu_scatter_nd_update_(input: torch.Tensor, indices: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    """The last axis of `indices` holds the leading coordinates of each place in `input`."""
    return input.index_put_(indices.long().unbind(-1), updates)


def npu_scatter_nd_update(input: torch.Tensor, indices: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    return npu_scatter_nd_update_(input.clone(), indices, updates)


def npu_gather_pa_kv_cache(
    key_cache: torch.Tensor,
    value_cache: torch.Tensor,
    block_tables: torch.Tensor,
    seq_lens: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    *,
    seq_offset: torch.Tensor | None = None,
    is_seq_lens_cumsum: bool = False,
) -> None:
    """Copies each sequence's tokens from the blocks that its row of `block_tables` names, one sequence after another.

    The caches are [blocks, tokens, heads, size]. `seq_offset` counts tokens, and only its whole blocks are skipped.
    """
    if get_npu_format(key_cache) == _FRACTAL_NZ:
        raise NotImplementedError("Belay's npu_gather_pa_kv_cache does not take a cache in FRACTAL_NZ")
    block_size = key_cache.size(1)
    lengths = (seq_lens.diff() if is_seq_lens_cumsum else seq_lens).long()
    sequences = torch.repeat_interleave(lengths)
    places = torch.arange(len(sequences), device=key.device) - (lengths.cumsum(0) - lengths)[sequences]
    skipped = 0 if seq_offset is None else seq_offset[sequences] // block_size
    blocks = block_tables[sequences, skipped + places // block_size].long()
    for cache, tokens in ((key_cache, key), (value_cache, value)):
        tokens[: len(sequences)] = cache[blocks, places % block_size]


def npu_scatter_pa_kv_cache(
    key: torch.Tensor,
    value: torch.Tensor,
    key_cache: torch.Tensor,
    value_cache: torch.Tensor,
    slot_mapping: torch.Tensor,
    *,
    cache_mode: str = "PA_NZ",
    **others: Any,
) -> None:
    """Stores each token in its slot of caches that are [blocks, tokens, heads, size], unless that is negative."""
    _refuse_given("npu_scatter_pa_kv_cache", **others)
    if cache_mode != "Norm" or slot_mapping.dim() != 1:
        raise NotImplementedError("Belay's npu_scatter_pa_kv_cache needs cache_mode='Norm', and one slot for a token")
    is_stored = slot_mapping >= 0
    slots, block_size = slot_mapping[is_stored].long(), key_cache.size(1)
    for cache, tokens in ((key_cache, key), (value_cache, value)):
        cache[slots // block_size, slots % block_size] = tokens[is_stored]


def npu_moe_init_routing_v2(
    x: torch.Tensor,
    expert_idx: torch.Tensor,
    *,
    active_num: int = -1,
    expert_capacity: int = -1,
    expert_num: int = -1,
    drop_pad_mode: int = 0,
    expert_tokens_num_type: int = 0,
    expert_tokens_num_flag: bool = False,
    quant_mode: int = -1,
    active_expert_range: Sequence[int] = (),
    row_idx_type: int = 0,
    **others: Any,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
    """Copies each token once for each of its experts, in the order of the experts.

    Also returns the map between the copies and the choices, the experts' counts, and the steps of a quantisation. No
    token is dropped, which is the mode in which the device, too, has no use for `expert_capacity`.
    """
    _refuse_given(
        "npu_moe_init_routing_v2",
        drop_pad_mode=drop_pad_mode or None,
        active_num=active_num if 0 < active_num < expert_idx.numel() else None,
        quant_mode=None if quant_mode in (-1, 1) else quant_mode,
        expert_tokens_num_type=None if expert_tokens_num_type in (0, 1) else expert_tokens_num_type,
        active_expert_range=None if list(active_expert_range) in ([], [0, expert_num]) else active_expert_range,
        **others,
    )
    choices = expert_idx.flatten().long()
    order = choices.argsort(stable=True)
    copies, steps = x[order // expert_idx.size(1)], x.new_empty(len(order), dtype=torch.float32)
    if quant_mode == 1:
        copies, steps = npu_dynamic_quant(copies)
    counts = choices.bincount(minlength=expert_num) if expert_tokens_num_flag else choices.new_empty(0)
    row_indices = order if row_idx_type == 1 else order.argsort()
    return copies, row_indices.int(), counts.cumsum(0) if expert_tokens_num_type == 0 else counts, steps


def npu_moe_token_unpermute(
    permuted_tokens: torch.Tensor,
    sorted_indices: torch.Tensor,
    probs: torch.Tensor | None = None,
    padded_mode: bool = False,
    restore_shape: Sequence[int] | None = None,
) -> torch.Tensor:
    """Gathers each token's copies, and sums them with the weights in its row of `probs`."""
    _refuse_given("npu_moe_token_unpermute", padded_mode=padded_mode or None, restore_shape=restore_shape)
    copies = permuted_tokens[sorted_indices.long()]
    if probs is None:
        return copies
    by_token = torch.unflatten(copies.float(), 0, probs.shape)
    return (by_token * probs.float().unsqueeze(-1)).sum(1).to(permuted_tokens.dtype)
