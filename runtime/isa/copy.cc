#include "belay/isa/copy.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

struct Path {
  Memory from, to;
  Pipe pipe;
};

constexpr Path kPaths[] = {
    {Memory::kGlobal, Memory::kUb, Pipe::kMte2},
    {Memory::kUb, Memory::kGlobal, Pipe::kMte3},
    {Memory::kUb, Memory::kUb, Pipe::kVector},
};

Pipe PipeOfPath(Memory from, Memory to) {
  for (const Path& path : kPaths) {
    if (path.from == from && path.to == to) return path.pipe;
  }
  Raise(FindingKind::kBadParameter, "there is no copy from {} to {}", NameOf(from), NameOf(to));
}

}  // namespace

void Describe(const BurstCopy& insn, Footprint& footprint) {
  footprint.pipe = PipeOfPath(insn.src.memory, insn.dst.memory);
  footprint.Add("src", AccessMode::kRead, insn.src, insn.element_bits,
                {insn.burst_bytes, {insn.bursts, insn.src_pitch}});
  footprint.Add("dst", AccessMode::kWrite, insn.dst, insn.element_bits,
                {insn.burst_bytes, {insn.bursts, insn.dst_pitch}});
}

}  // namespace belay::detail
