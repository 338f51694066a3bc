// Times a recorded launch. All times are in core cycles from the launch.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <algorithm>
#include <span>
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
  /// Of SIMT threads: what their scattered addresses cost in global memory, and their atomics there.
  double scattering = 0, atomics = 0;
  bool is_of_threads = false;
  bool is_of_library = false;  ///< A routine or Matmul issues it, so the kernel cannot change it.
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

/// The time in which one core works for one line of the source.
struct LineTime {
  /// A core's pipes are timed one after another, so this can miss overlaps, but never counts a moment twice.
  double in_any_pipe = 0, counted_until = 0;
  PerPipe busy = {};

  double total() const { return std::max(in_any_pipe, std::ranges::max(busy)); }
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
  std::vector<std::vector<LineTime>> lines;  ///< By core and then by line, if lines were asked for.
  Traffic traffic;
  Arithmetic vector, cube;
  std::vector<Slice> slices;
  bool slices_are_cut = false;
  bool is_of_beginning = false;  ///< Some of the launch was left out, as `only_beginning` allows.
};

/// Changes to the kernel, whose effect tells what a piece of advice is worth.
struct WhatIf {
  bool pipes_never_wait = false;  ///< For other pipes of their core.
  bool no_bank_conflicts = false;
  bool threads_adjoin = false;
  bool no_contended_atomics = false;
  std::vector<SiteId> ideal_transfers;
  std::vector<SiteId> dropped_barriers;
};

struct TimingOptions {
  size_t slice_limit = 0;  ///< The cores share it equally.
  std::span<const uint32_t> line_of_site;
  WhatIf what_if;
  /// Ends each core early if the launch is long, which is enough to see which constants matter to it.
  bool only_beginning = false;
};

/// Throws std::system_error if the recording's file fails.
BELAY_EXPORT Timing Time(const Recording& recording, const ChipCosts& costs, const TimingOptions& options = {});

/// The mean over the cores of one kind.
BELAY_EXPORT PerPipe MeanBusyCycles(const Timing& timing, CoreKind kind);

}  // namespace belay::detail::profile
