#include "runtime/execute/map_lanes.h"

#include <algorithm>
#include <cstring>

#include "belay/numeric/rounding.h"
#include "runtime/execute/lookahead.h"
#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

std::byte* RepeatStart(const Operand& operand, uint32_t repeat) {
  return operand.at.host + size_t{repeat} * operand.repeat_stride * kBlockBytes;
}

/// Whether a kernel may write straight to `dst`: each source is apart from it, or is read before it is overwritten.
bool CanWriteInPlace(const Lanes& lanes, TypedOperand dst, std::initializer_list<TypedOperand> sources) {
  const Operand& out = dst.operand;
  const std::byte* out_end = out.at.host + ExtentOf(out, dst.bits, lanes);
  return std::ranges::all_of(sources, [&](TypedOperand source) {
    const Operand& in = source.operand;
    if (in.at.host == out.at.host) {
      if (source.bits > dst.bits) return IsDense(in, source.bits, lanes) && IsDense(out, dst.bits, lanes);
      return source.bits == dst.bits && in.block_stride == out.block_stride && in.repeat_stride == out.repeat_stride;
    }
    return in.at.host >= out_end || in.at.host + ExtentOf(in, source.bits, lanes) <= out.at.host;
  });
}

/// Runs the kernel on adjacent lanes, in steps for as long as there are tiles to prefetch.
void RunDense(TypedOperand dst, std::initializer_list<TypedOperand> sources, size_t count, DenseKernel kernel,
              const void* context) {
  Lookahead& lookahead = Lookahead::OfThisThread();
  for (size_t done = 0; done < count;) {
    const size_t step =
        lookahead.has_work() ? std::min(count - done, 8 * Lookahead::kStepBytes / dst.bits) : count - done;
    const auto rest = [&](TypedOperand each) { return each.operand.at.host + done * each.bits / 8; };
    Sources inputs{};
    std::ranges::transform(sources, inputs.begin(), rest);
    lookahead.Advance();
    kernel(rest(dst), inputs, step, context);
    done += step;
  }
}

void CopyBits(std::byte* to, const std::byte* from, uint32_t first_bit, uint32_t end_bit) {
  const auto merge = [&](uint32_t begin, uint32_t end) {
    const auto mask = static_cast<std::byte>(((1U << (end - begin)) - 1) << (begin % 8));
    to[begin / 8] = (to[begin / 8] & ~mask) | (from[begin / 8] & mask);
  };
  const uint32_t whole_begin = std::min(RoundUpTo(first_bit, 8U), end_bit);
  const uint32_t whole_end = std::max(end_bit / 8 * 8, whole_begin);
  if (first_bit < whole_begin) merge(first_bit, whole_begin);
  std::memcpy(to + whole_begin / 8, from + whole_begin / 8, (whole_end - whole_begin) / 8);
  if (whole_end < end_bit) merge(whole_end, end_bit);
}

struct SaturatedKernel {
  static void Run(std::byte* dst, const Sources& sources, size_t count, const void* context) {
    const auto& self = *static_cast<const SaturatedKernel*>(context);
    self.kernel(dst, sources, count, self.context);
    auto* results = reinterpret_cast<uint16_t*>(dst);
    std::transform(results, results + count, results, [&](uint16_t bits) { return SaturateBits(bits, self.type); });
  }

  DenseKernel kernel;
  const void* context;
  DataType type;
};

}  // namespace

const std::byte* LoadRepeat(TypedOperand source, uint32_t repeat, uint32_t lane_end, RepeatBuffer& staging) {
  const std::byte* start = RepeatStart(source.operand, repeat);
  if (source.operand.block_stride == 1) return start;
  const size_t blocks = CeilDivide(lane_end * source.bits, 8 * kBlockBytes);
  const size_t pitch = size_t{source.operand.block_stride} * kBlockBytes;
  for (size_t block = 0; block < blocks; ++block) {
    std::memcpy(staging.bytes + block * kBlockBytes, start + block * pitch, kBlockBytes);
  }
  return staging.bytes;
}

void StoreRepeat(TypedOperand dst, uint32_t repeat, LaneMask mask, const std::byte* values) {
  std::byte* out = RepeatStart(dst.operand, repeat);
  const auto store = [&](LaneMask active) {
    ForEachLaneRun(active, [&](uint32_t first, uint32_t count) {
      CopyBits(out, values, first * dst.bits, (first + count) * dst.bits);
    });
  };
  const uint32_t block_lanes = 8 * kBlockBytes / dst.bits;
  if (dst.operand.block_stride == 1 || block_lanes >= kMaxLanes) return store(mask);
  const LaneMask whole_block = FirstLanes(block_lanes);
  for (; mask != 0; mask >>= block_lanes) {
    if ((mask & whole_block) == whole_block) {
      std::memcpy(out, values, kBlockBytes);
    } else {
      store(mask & whole_block);
    }
    out += size_t{dst.operand.block_stride} * kBlockBytes;
    values += kBlockBytes;
  }
}

void MapLanes(const Lanes& lanes, TypedOperand dst, std::initializer_list<TypedOperand> sources, DenseKernel kernel,
              const void* context) {
  if (lanes.repeats == 0) return;
  const bool in_place = CanWriteInPlace(lanes, dst, sources);
  const auto is_dense = [&](TypedOperand each) { return IsDense(each.operand, each.bits, lanes); };
  Sources inputs{};
  uint32_t repeat = 0;

  if (in_place && is_dense(dst) && std::ranges::all_of(sources, is_dense)) {
    const uint64_t count = LaneSpan(lanes);
    if (count % kKernelLanes == 0) return RunDense(dst, sources, count, kernel, context);
    repeat = lanes.repeats - 1;
    RunDense(dst, sources, size_t{repeat} * lanes.per_repeat, kernel, context);
  }

  RepeatBuffer staged[kMaxSources];
  RepeatBuffer result;
  for (; repeat < lanes.repeats; ++repeat) {
    const LaneMask mask = lanes.MaskOf(repeat);
    const uint32_t lane_end = LaneEnd(mask);
    for (size_t i = 0; i < sources.size(); ++i) inputs[i] = LoadRepeat(sources.begin()[i], repeat, lane_end, staged[i]);
    if (in_place && dst.operand.block_stride == 1 && lane_end % kKernelLanes == 0 && IsPrefix(mask)) {
      kernel(RepeatStart(dst.operand, repeat), inputs, lane_end, context);
    } else {
      kernel(result.bytes, inputs, RoundUpTo<size_t>(lane_end, kKernelLanes), context);
      StoreRepeat(dst, repeat, mask, result.bytes);
    }
  }
}

void MapLanes(const Lanes& lanes, const Operand& dst, DataType type, bool saturates,
              std::initializer_list<TypedOperand> sources, DenseKernel kernel, const void* context) {
  if (!saturates || (type != DataType::kHalf && type != DataType::kBFloat16)) [[likely]] {
    return MapLanes(lanes, {dst, BitsOf(type)}, sources, kernel, context);
  }
  const SaturatedKernel saturated = {kernel, context, type};
  MapLanes(lanes, {dst, BitsOf(type)}, sources, &SaturatedKernel::Run, &saturated);
}

}  // namespace belay::detail
