// One instruction in place of the register operations with which dav-3510 computes a library routine.
#pragma once

#include "belay/isa/instruction.h"

namespace belay::detail {

/// Runs `body` with `run`. It may touch only the runs of UB that are declared.
struct LibraryStep {
  static constexpr Unit kUnit = Unit::kVector;
  struct Run {
    const char* operand = nullptr;  ///< Null for none.
    Address start = {};
    uint32_t element_bits = 0, bytes = 0;
    bool starts_anywhere = false;  ///< Otherwise on a block boundary.
  };

  Run writes[2], reads[4];
  bool is_element_wise;
  void (*run)(const void* body);
  const void* body;
};

BELAY_API void Describe(const LibraryStep& insn, Footprint& footprint);
inline void Execute(const LibraryStep& insn) { insn.run(insn.body); }

}  // namespace belay::detail
