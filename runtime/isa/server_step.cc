#include "runtime/isa/server_step.h"

#include <cstring>

#include "runtime/isa/footprint.h"

namespace belay::detail {

void Describe(const ServerStep& insn, Footprint& footprint) {
  footprint.control = &insn;
  footprint.reaches_outside_memory = true;
  footprint.flow = insn.reduces ? Flow::kReduce : Flow::kElementWise;
  const auto add = [&](const char* operand, AccessMode mode, std::span<const std::byte> bytes) {
    footprint.Add(operand, mode, {.host = const_cast<std::byte*>(bytes.data())}, 8, {bytes.size()}).alignment = 1;
  };
  add("sendBuf", AccessMode::kRead, insn.source);
  add("recvBuf", AccessMode::kWrite, insn.target);
}

void Execute(const ServerStep& insn) {
  if (insn.kind == ServerStep::Kind::kWrite && !insn.target.empty())
    std::memmove(insn.target.data(), insn.source.data(), insn.target.size());
}

}  // namespace belay::detail
