#include "belay/isa/copy.h"

#include <cstring>

namespace belay::detail {

void Execute(const BurstCopy& insn) {
  if (insn.burst_bytes == 0) return;
  for (uint32_t i = 0; i < insn.bursts; ++i) {
    std::memmove(insn.dst.host + i * insn.dst_pitch, insn.src.host + i * insn.src_pitch, insn.burst_bytes);
  }
}

}  // namespace belay::detail
