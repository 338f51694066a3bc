// Times a recorded launch. All times are in core cycles from the launch.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/tools/profile/memory_system.h"
#include "runtime/tools/profile/recording.h"

namespace belay::detail::profile {

using PerPipe = std::array<double, kPipeCount>;

/// The totals of one site over all cores.
struct SiteTotals {
  Pipe pipe = Pipe::kScalar;
  uint64_t instructions = 0;
  double busy = 0;    ///< Of `pipe`.
  double scalar = 0;  ///< To issue them.
  double bank_conflicts = 0;
  uint64_t bytes = 0, runs = 0;  ///< To and from global memory.
  uint64_t unaligned_transfers = 0;
};

/// One of the chip's cores, over all the blocks that it runs.
struct CoreTotals {
  CoreKind kind;
  uint32_t index;  ///< Among those of its kind.
  double active = 0, end = 0;
  /// A pipe is busy while any of its instructions has started and not finished.
  PerPipe busy = {};
  double overlap = 0;  ///< In which it loads and computes at once.
};

struct Slice {
  double start, end;
  uint32_t bytes;
  uint16_t core;  ///< In Timing::cores.
  SiteId site;
  Pipe pipe;
};

struct Arithmetic {
  double operations = 0;
  double cycles = 0;  ///< That they take at the pipe's full rate.
};

struct Timing {
  double cycles = 0;
  double overhead = 0;  ///< What the launch would take if the kernel were empty.
  std::vector<CoreTotals> cores;
  std::vector<SiteTotals> sites;
  Traffic traffic;
  Arithmetic vector, cube;
  std::vector<Slice> slices;
  bool slices_are_cut = false;
};

/// Changes to the kernel, whose effect tells what a piece of advice is worth.
struct WhatIf {
  bool pipes_never_wait = false;  ///< For other pipes of their core.
  bool no_bank_conflicts = false;
  std::vector<SiteId> ideal_transfers;
  std::vector<SiteId> dropped_barriers;
};

/// The cores share `slice_limit` equally. Throws std::system_error if the recording's file fails.
BELAY_EXPORT Timing Time(const Recording& recording, const ChipCosts& costs, size_t slice_limit = 0,
                         const WhatIf& what_if = {});

}  // namespace belay::detail::profile
