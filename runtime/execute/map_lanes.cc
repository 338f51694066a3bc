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
  return std::ranges::all_of(sources, [&](TypedOperand source) {
    const Operand& in = source.operand;
    if (in.at.host == out.at.host) {
      if (source.bits > dst.bits) return IsDense(in, source.bits, lanes) && IsDense(out, dst.bits, lanes);
      return source.bits == dst.bits && in.block_stride == out.block_stride && in.repeat_stride == out.repeat_stride;
    }
    return in.at.host > out.at.host ? out.at.host + ExtentOf(out, dst.bits, lanes) <= in.at.host
                                    : in.at.host + ExtentOf(in, source.bits, lanes) <= out.at.host;
  });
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

/// Whether every block of every repeat is the same block, as when a row meets a value of its own.
bool IsOneBlock(const Operand& operand) { return operand.block_stride == 0 && operand.repeat_stride == 0; }

void RepeatBlock(std::byte* to, const std::byte* block, size_t bytes) {
  std::array<std::byte, kBlockBytes> value;
  std::memcpy(value.data(), block, kBlockBytes);
  for (size_t at = 0; at < bytes; at += kBlockBytes) std::memcpy(to + at, value.data(), kBlockBytes);
}

/// Whether a kernel can write exactly these lanes.
bool SuitsKernel(LaneMask mask) { return IsPrefix(mask) && LaneEnd(mask) % kKernelLanes == 0; }

/// The ways to run a kernel straight into dst. Each returns how many repeats it has done.
struct LaneMapping {
  /// For operands that are dense, or one block. It goes in steps while there are tiles to prefetch.
  uint32_t RunAlongLanes() const {
    constexpr size_t kStagedRepeats = 4;
    const uint32_t repeats = SuitsKernel(lanes.last_mask) ? lanes.repeats : lanes.repeats - 1;
    const size_t count = std::min<size_t>(LaneSpan(lanes), size_t{repeats} * lanes.per_repeat);
    alignas(RepeatBuffer) std::byte staged[kMaxSources][kStagedRepeats * kRepeatBytes];
    Sources inputs{};
    std::array<size_t, kMaxSources> bits{};
    Lookahead& lookahead = Lookahead::OfThisThread();
    size_t step = lookahead.is_active() ? std::min(count, 8 * Lookahead::kStepBytes / dst.bits) : count;
    for (size_t i = 0; i < sources.size(); ++i) {
      const TypedOperand& source = sources.begin()[i];
      if (IsOneBlock(source.operand)) {
        step = std::min(step, kStagedRepeats * lanes.per_repeat);
        RepeatBlock(staged[i], source.operand.at.host, step * source.bits / 8);
        inputs[i] = staged[i];
      } else {
        bits[i] = source.bits;
        inputs[i] = source.operand.at.host;
      }
    }
    for (size_t done = 0; done < count; done += step) {
      lookahead.Advance();
      kernel(dst.operand.at.host + done * dst.bits / 8, inputs, std::min(step, count - done), context);
      for (size_t i = 0; i < kMaxSources; ++i) inputs[i] += step * bits[i] / 8;
    }
    return repeats;
  }

  uint32_t RunByRepeats() const {
    if (!SuitsKernel(lanes.mask)) return 0;
    const uint32_t repeats = lanes.last_mask == lanes.mask ? lanes.repeats : lanes.repeats - 1;
    const uint32_t lane_end = LaneEnd(lanes.mask);
    const bool stages = std::ranges::any_of(sources, [](TypedOperand each) { return each.operand.block_stride != 1; });
    RepeatBuffer staged[kMaxSources];
    Sources inputs{};
    std::array<size_t, kMaxSources> pitches{};
    for (size_t i = 0; i < sources.size(); ++i) {
      inputs[i] = sources.begin()[i].operand.at.host;
      pitches[i] = size_t{sources.begin()[i].operand.repeat_stride} * kBlockBytes;
    }
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (size_t i = 0; stages && i < sources.size(); ++i)
        inputs[i] = LoadRepeat(sources.begin()[i], repeat, lane_end, staged[i]);
      kernel(RepeatStart(dst.operand, repeat), inputs, lane_end, context);
      for (size_t i = 0; i < kMaxSources; ++i) inputs[i] += pitches[i];
    }
    return repeats;
  }

  const Lanes& lanes;
  TypedOperand dst;
  std::initializer_list<TypedOperand> sources;
  DenseKernel kernel;
  const void* context;
};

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
  if (source.operand.block_stride == 0) {
    RepeatBlock(staging.bytes, start, kRepeatBytes);
    return staging.bytes;
  }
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
  const LaneMapping mapping = {lanes, dst, sources, kernel, context};
  uint32_t repeat = 0;
  if (CanWriteInPlace(lanes, dst, sources) && dst.operand.block_stride == 1) {
    const auto is_dense = [&](TypedOperand each) { return IsDense(each.operand, each.bits, lanes); };
    const bool is_one_run = is_dense(dst) && std::ranges::all_of(sources, [&](TypedOperand source) {
                              return is_dense(source) || IsOneBlock(source.operand);
                            });
    repeat = is_one_run ? mapping.RunAlongLanes() : mapping.RunByRepeats();
  }

  RepeatBuffer staged[kMaxSources];
  RepeatBuffer result;
  Sources inputs{};
  for (; repeat < lanes.repeats; ++repeat) {
    const LaneMask mask = lanes.MaskOf(repeat);
    const uint32_t lane_end = LaneEnd(mask);
    for (size_t i = 0; i < sources.size(); ++i) inputs[i] = LoadRepeat(sources.begin()[i], repeat, lane_end, staged[i]);
    kernel(result.bytes, inputs, RoundUpTo<size_t>(lane_end, kKernelLanes), context);
    StoreRepeat(dst, repeat, mask, result.bytes);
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
