#include "belay/isa/vector_permute.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/execute/map_lanes.h"
#include "runtime/execute/transpose_tile.h"
#include "runtime/isa/access.h"

namespace belay::detail {
namespace {

using Block = std::array<std::byte, kBlockBytes>;

template <typename Element>
void GatherElements(const VectorGather& insn) {
  const auto base = static_cast<uint32_t>(insn.src.host - insn.ub.host);
  const Lanes& lanes = insn.lanes;
  const std::byte* ub = insn.ub.host;
  // A dst that overwrites later offsets changes them after they were checked. They must still stay within UB.
  const uint32_t limit = insn.ub.buffer_end - sizeof(Element);
  RepeatBuffer gathered;
  for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    const uint32_t* offsets = insn.offsets.As<const uint32_t>() + size_t{repeat} * lanes.per_repeat;
    ForEachLaneRun(lanes.MaskOf(repeat), [&](uint32_t first, uint32_t count) {
      for (size_t lane = first; lane < first + count; ++lane) {
        const uint32_t address = std::min<uint32_t>((base + offsets[lane]) & ~(sizeof(Element) - 1), limit);
        std::memcpy(gathered.bytes + lane * sizeof(Element), ub + address, sizeof(Element));
      }
    });
    StoreRepeat({insn.dst, insn.element_bits}, repeat, lanes.MaskOf(repeat), gathered.bytes);
  }
}

template <size_t kStep, typename T>
size_t KeepEvery(T* kept, const T* elements, FixedPattern pattern, size_t count) {
  for (size_t i = 0; i < kRepeatBytes / sizeof(T) / kStep; ++i) kept[i] = elements[pattern.first + i * kStep];
  return pattern.CountIn(count);
}

/// Compresses up to a repeat's worth of adjacent elements, and returns how many it kept.
template <typename T>
size_t CompressPiece(T* kept, const T* elements, size_t count, uint8_t fixed_pattern, const std::byte* bits) {
  if (fixed_pattern != 0) {
    const FixedPattern pattern = FixedPattern::Of(fixed_pattern);
    const auto keep = pattern.step == 1 ? KeepEvery<1, T> : pattern.step == 2 ? KeepEvery<2, T> : KeepEvery<4, T>;
    return keep(kept, elements, pattern, count);
  }
  size_t total = 0;
  for (size_t at = 0; at < count; at += 64) {
    uint64_t word = 0;
    std::memcpy(&word, bits + at / 8, sizeof(word));
    for (word &= static_cast<uint64_t>(FirstLanes(count - at)); word != 0; word &= word - 1) {
      kept[total++] = elements[at + __builtin_ctzll(word)];
    }
  }
  return total;
}

template <typename T>
void CompressElements(const VectorCompress& insn) {
  constexpr size_t kPiece = kRepeatBytes / sizeof(T);
  // A dst that overwrites later patterns could keep more than the footprint says. It must still end within UB.
  const size_t room = (insn.ub.host + insn.ub.buffer_end - insn.dst.host) / sizeof(T);
  size_t total = 0;
  RepeatBuffer staging = {};
  T kept[kPiece];
  for (uint32_t repeat = 0; repeat < insn.repeats; ++repeat) {
    const size_t pattern_start = size_t{repeat} * insn.pattern_stride * kBlockBytes;
    for (size_t at = 0; at < insn.per_repeat; at += kPiece) {
      const size_t count = std::min(kPiece, insn.per_repeat - at);
      Operand piece = insn.src;
      piece.at = piece.at + at * sizeof(T) * piece.block_stride;
      const auto* elements = reinterpret_cast<const T*>(LoadRepeat({piece, insn.element_bits}, repeat, count, staging));
      const std::byte* pattern = insn.fixed_pattern == 0 ? insn.pattern.host + pattern_start + at / 8 : nullptr;
      const size_t found = std::min(CompressPiece(kept, elements, count, insn.fixed_pattern, pattern), room - total);
      std::copy_n(kept, found, insn.dst.As<T>() + total);
      total += found;
    }
  }
  insn.results->kept = total;
}

template <typename T>
void TransposeBlocks(const BlockTranspose& insn) {
  constexpr size_t kColumns = std::min(kBlockBytes / sizeof(T), size_t{kTransposedBlocks});
  constexpr size_t kUsedBytes = kColumns * sizeof(T);
  const size_t src_half = insn.src_high_half ? kBlockBytes - kUsedBytes : 0;
  const size_t dst_half = insn.dst_high_half ? kBlockBytes - kUsedBytes : 0;
  std::byte columns[kTransposedBlocks * kUsedBytes];
  for (uint32_t repeat = 0; repeat < insn.repeats; ++repeat) {
    const size_t from = insn.RepeatOffset(repeat, insn.src_stride) + src_half;
    const size_t to = insn.RepeatOffset(repeat, insn.dst_stride) + dst_half;
    TransposeRows<T>(kTransposedBlocks, kColumns, RowsFrom(columns, kTransposedBlocks * sizeof(T)),
                     [&](size_t row) { return insn.src[row].host + from; });
    for (size_t i = 0; i < kTransposedBlocks; ++i)
      std::memcpy(insn.dst[i].host + to, columns + i * kUsedBytes, kUsedBytes);
  }
}

template <typename T>
void TransposeMatrices(const MatrixTranspose& insn) {
  const size_t bytes = size_t{insn.rows} * insn.columns * sizeof(T);
  std::byte copy[kTransposedBlocks * kTransposedBlocks * sizeof(T)];
  for (size_t matrix = 0; bytes != 0 && matrix < insn.matrices; ++matrix) {
    const std::byte* from = insn.src.host + matrix * bytes;
    if (bytes == sizeof(copy)) from = static_cast<std::byte*>(std::memcpy(copy, from, sizeof(copy)));
    TransposeRows<T>(insn.rows, insn.columns, RowsFrom(insn.dst.host + matrix * bytes, insn.rows * sizeof(T)),
                     RowsFrom(from, insn.columns * sizeof(T)));
  }
}

}  // namespace

void Execute(const BlockBroadcast& insn) {
  VisitWidth(insn.element_bits, [&]<typename T>(T) {
    for (size_t repeat = 0; repeat < insn.repeats; ++repeat) {
      T values[kBlocksPerRepeat];
      std::memcpy(values, insn.src.host + repeat * sizeof(values), sizeof(values));
      for (size_t block = 0; block < kBlocksPerRepeat; ++block) {
        const size_t at = (repeat * insn.dst.repeat_stride + block * insn.dst.block_stride) * kBlockBytes;
        std::fill_n((insn.dst.at + at).As<T>(), kBlockBytes / sizeof(T), values[block]);
      }
    }
  });
}

void Execute(const VectorGather& insn) {
  if (insn.element_bits == 8 * kBlockBytes) return GatherElements<Block>(insn);
  VisitWidth(insn.element_bits, [&]<typename T>(T) { GatherElements<T>(insn); });
}

void Execute(const VectorScatter& insn) {
  const uint32_t bytes = insn.element_bits / 8;
  const auto base = static_cast<uint32_t>(insn.dst.host - insn.ub.host);
  RepeatBuffer staging;
  for (uint32_t repeat = 0; repeat < insn.lanes.repeats; ++repeat) {
    const LaneMask mask = insn.lanes.MaskOf(repeat);
    const std::byte* values = LoadRepeat({insn.src, insn.element_bits}, repeat, LaneEnd(mask), staging);
    const uint32_t* offsets = insn.offsets.As<const uint32_t>() + size_t{repeat} * insn.lanes.per_repeat;
    ForEachLaneRun(mask, [&](uint32_t first, uint32_t count) {
      for (size_t lane = first; lane < first + count; ++lane) {
        // As in a gather, offsets that change after they were checked must still stay within UB.
        const uint32_t address = std::min((base + offsets[lane]) & ~(bytes - 1), insn.ub.buffer_end - bytes);
        std::memmove(insn.ub.host + address, values + lane * bytes, bytes);
      }
    });
  }
}

void Execute(const VectorInterleave& insn) {
  VisitWidth(insn.element_bits, [&]<typename T>(T) {
    for (size_t part = 0; part < 2; ++part) {
      T* merged = insn.merged[part].As<T>();
      for (size_t i = 0, place = part * insn.count; i < insn.count; ++i, ++place) {
        T& apart = insn.apart[place % 2].As<T>()[place / 2];
        insn.splits ? apart = merged[i] : merged[i] = apart;
      }
    }
  });
}

void Execute(const VectorCompress& insn) {
  VisitWidth(insn.element_bits, [&]<typename T>(T) { CompressElements<T>(insn); });
}

void Execute(const BlockTranspose& insn) {
  VisitWidth(insn.element_bits, [&]<typename T>(T) { TransposeBlocks<T>(insn); });
}

void Execute(const MatrixTranspose& insn) {
  VisitWidth(insn.element_bits, [&]<typename T>(T) { TransposeMatrices<T>(insn); });
}

}  // namespace belay::detail
