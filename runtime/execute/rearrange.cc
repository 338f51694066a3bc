#include <cstring>

#include "belay/isa/vector_special.h"

namespace belay::detail {
namespace {

/// Runs that are one word long.
template <typename Word>
void MoveWords(std::byte* dst, const std::byte* src, const Rearrange::Axis& axis, uint32_t /*run_bytes*/) {
  if (axis.src_pitch == 0 && axis.dst_pitch == sizeof(Word)) {
    Word value;
    std::memcpy(&value, src, sizeof(Word));
    for (size_t i = 0; i < axis.count; ++i) std::memcpy(dst + i * sizeof(Word), &value, sizeof(Word));
  } else {
    for (size_t i = 0; i < axis.count; ++i)
      std::memmove(dst + i * axis.dst_pitch, src + i * axis.src_pitch, sizeof(Word));
  }
}

void MoveRuns(std::byte* dst, const std::byte* src, const Rearrange::Axis& axis, uint32_t run_bytes) {
  for (size_t i = 0; i < axis.count; ++i) std::memmove(dst + i * axis.dst_pitch, src + i * axis.src_pitch, run_bytes);
}

template <auto kMoveInner>
void MoveAll(const Rearrange& insn) {
  const Rearrange::Axis inner = insn.inner, middle = insn.middle, outer = insn.outer;
  for (size_t k = 0; k < outer.count; ++k) {
    for (size_t j = 0; j < middle.count; ++j) {
      kMoveInner(insn.dst.host + k * outer.dst_pitch + j * middle.dst_pitch,
                 insn.src.host + k * outer.src_pitch + j * middle.src_pitch, inner, insn.run_bytes);
    }
  }
}

}  // namespace

void Execute(const Rearrange& insn) {
  if (insn.run_bytes == 0 || insn.inner.count == 0) return;
  switch (insn.run_bytes) {
    case 1:
      return MoveAll<MoveWords<uint8_t>>(insn);
    case 2:
      return MoveAll<MoveWords<uint16_t>>(insn);
    case 4:
      return MoveAll<MoveWords<uint32_t>>(insn);
    default:
      return MoveAll<MoveRuns>(insn);
  }
}

}  // namespace belay::detail
