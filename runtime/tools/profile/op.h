// All that the timing model knows of an instruction. It holds amounts, never times, so that one run can be timed in
// several ways.
#pragma once

#include <cstdint>
#include <variant>

#include "runtime/device/site_table.h"
#include "runtime/isa/work.h"

namespace belay::detail::profile {

/// The piece of a line of L2 that a request, an atomic or the data cache of SIMT deals in.
inline constexpr uint64_t kSectorBytes = 128;

/// Keeps a pipe busy without touching global memory.
struct Compute {
  float cycles;
  float conflict_cycles;  ///< Lost to bank conflicts.
  uint32_t operations;    ///< Arithmetic on elements.
};

/// Moves runs of bytes to or from global memory.
struct Transfer {
  uint64_t address;
  uint64_t pitch;
  uint32_t run_bytes, runs;
  bool writes, bypasses_l2;
  bool continues;  ///< It is more of the instruction before.
  /// What its requests cost the core that makes them.
  enum class Path : uint8_t {
    kPlain,
    kToL1,
    kPrefetched,  ///< See Origin::kStaging.
    kOfThreads,   ///< The WarpAccesses that follow count that.
  } path;
};

/// What a SIMT function does besides its accesses.
struct WarpSteps {
  float steps;
  float barriers;  ///< In those of the whole block.
  uint32_t warps;
  uint32_t loads_in_a_row;  ///< The most times that any warp waits for what the data cache does not have.
};

/// What one load, store or atomic in a SIMT function comes to, over all of its warps.
struct WarpAccesses {
  enum class Kind : uint8_t { kLoad, kStore, kAtomic, kInUb, kAtomicInUb };

  uint32_t requests;
  /// The sectors that these touch or, for atomics and UB, the turns that their lanes take.
  uint32_t pieces;
  uint32_t least_pieces;  ///< The same if the lanes' addresses adjoined.
  uint32_t misses;
  Kind kind;
};

/// Atomics of one core on one sector.
struct SectorAtomics {
  uint64_t sector;
  uint32_t count;
  bool are_merged;
};

struct BufferSetup {};

/// Loads and stores of the scalar unit.
struct ScalarAccesses {
  uint32_t count, cache_misses;
};

/// Numbers the signals of one meaning that a core sends: an event, a cross-core flag, the replies of a Matmul.
using Channel = uint16_t;

/// Sends the channel's next signal, once the pipe's earlier instructions have finished.
struct Signal {
  Channel channel;
};

/// Holds back the pipe until a signal is sent.
struct Await {
  static constexpr uint32_t kOwnCore = UINT32_MAX, kNext = 0;

  uint32_t core = kOwnCore;
  uint32_t ordinal = kNext;  ///< Counted from 1. kNext takes the core's own signals in turn.
  Channel channel;
  /// Unit flags: the next instruction may start with the sender's last, and cannot end before it.
  bool trails = false;
};

/// Holds back the pipe, or if that is the scalar unit the whole core, until the earlier instructions have finished.
struct Drain {};

/// Stands for all the events of a kernel.
inline constexpr SiteId kEventSite = Index(Pipe::kScalar);

enum class Issuer : uint8_t {
  kKernel,
  kRoutine,
  kMatmul,
  kImplied,  ///< The hardware or the compiler adds the op, so the scalar unit spends nothing on it.
};

struct Op {
  SiteId site;
  Pipe pipe;
  Issuer issuer;
  /// Recordings hold these as they are. A change to any of them needs a new kRecordingVersion.
  std::variant<Compute, Transfer, ScalarAccesses, Signal, Await, Drain, RegisterWork, WarpSteps, WarpAccesses,
               SectorAtomics, BufferSetup>
      action;
};

}  // namespace belay::detail::profile
