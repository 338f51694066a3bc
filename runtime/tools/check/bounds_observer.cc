// Finds the overruns that the device runs through. Those that it does not have already stopped the instruction.
#include <map>
#include <unordered_map>

#include "belay/chip/reserved_memory.h"
#include "runtime/core/allocation_names.h"
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

/// What aclrtMalloc adds to a size, after rounding it up to whole blocks.
uint64_t SpareBytesOn(Arch arch) {
  switch (arch) {
    case Arch::kDav2201:
      return kBlockBytes;
    case Arch::kDav3510:
      return 0;
  }
  __builtin_unreachable();
}

/// Where the allocation ends on the device.
const std::byte* RoundedEnd(const Allocation& allocation, Arch arch) {
  const bool has_spare = !allocation.lacks_spare_block && !allocation.is_host && !allocation.is_reserved;
  return allocation.start + RoundUpTo<size_t>(allocation.bytes, kBlockBytes) + (has_spare ? SpareBytesOn(arch) : 0);
}

class BoundsObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  ControlSet interests() const override { return kAllButEvents; }

  void OnLaunchBegin(const KernelRun& run) override {
    lines_.clear();
    const Arch arch = run.plan().part.arch;
    const ReservedMemory reserved = kReservedMemory.On(arch);
    ub_capacity_ = ArchitectureOf(arch).CapacityOf(Memory::kUb);
    end_of_own_ub_ = ub_capacity_ - reserved.library - reserved.spills + run.plan().kernel.reclaimed_ub_bytes;
  }

  void OnCoreBegin(const Core& core) override { states_[core] = {}; }

  void OnBuffer(const Core& core, Memory memory, uint32_t offset, uint32_t bytes) override {
    if (memory != Memory::kUb) return;
    states_[core].recent_buffer = {};
    std::map<uint64_t, uint64_t>& buffers = states_[core].buffers;
    if (bytes == 0) return buffers.clear();
    buffers[offset + bytes] = offset;
  }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    // A walk ends with its vector function or, for the scalar unit, at the next instruction of another pipe.
    const bool ends_walks = std::holds_alternative<const VectorFunctionEnd*>(footprint.control) ||
                            std::holds_alternative<std::monostate>(footprint.control);
    if (State& state = states_[core]; ends_walks && !state.walks.empty()) {
      state.walks.clear();
      state.recent_walk = nullptr;
    }
    for (const Access& access : footprint.accesses()) {
      if (access.start.memory == Memory::kGlobal) {
        CheckGlobal(core, access, footprint.pipe);
      } else {
        CheckOnChip(core, access, footprint.pipe);
        if (access.start.memory != Memory::kUb) continue;
        CheckReservedUb(core, access, footprint.pipe);
        if (IsRawStore(core, access)) CheckRawStore(core, access, footprint);
      }
    }
  }

  RunNeeds NeedsOfRuns(const Core& core, const Footprint& footprint) override {
    return {.each_access = IsRawStore(core, footprint.accesses().front()) && !core.is_in_thread()};
  }

  void NarrowRun(const Core& core, const Footprint& footprint, ByteRange& quiet) override {
    const Access& access = footprint.accesses().front();
    if (access.start.memory == Memory::kGlobal) {
      if (IsUnmappedHostMemory(*core.run().memory().Near(access.start.host))) quiet = {};
      return;
    }
    std::byte* const ub = core.memories[Index(Memory::kUb)];
    if (access.writes()) quiet.Intersect({ub, ub + end_of_own_ub_});
    if (access.start.buffer_end != 0) return quiet.Intersect({ub, ub + access.start.buffer_end});
    if (!IsInArray(core, access)) return quiet.Intersect({ub + core.array_bytes[Index(Memory::kUb)], quiet.end});
    // An access is held to the array that it starts in, so one that leads into the next is not quiet.
    const std::span<const std::byte> array = core.ArrayAt(access.start.host);
    quiet.Intersect({ub + (array.data() - ub), ub + (array.data() - ub) + array.size()});
  }

  void OnAccessInRun(const Core& core, const Footprint& footprint) override {
    CheckRawStore(core, footprint.accesses().front(), footprint);
  }

 private:
  static bool IsRawStore(const Core& core, const Access& access) {
    return access.writes() && access.start.memory == Memory::kUb && access.start.buffer_end == 0 &&
           core.place.kind == CoreKind::kVector;
  }

  static bool IsUnmappedHostMemory(const Allocation& allocation) {
    return allocation.is_host && !allocation.is_registered;
  }

  /// For an access to the core's own memory.
  static bool IsInArray(const Core& core, const Access& access) {
    const size_t memory = Index(access.start.memory);
    // A SIMT kernel has no UB but its arrays.
    const bool is_all_arrays = core.run().plan().kernel.max_threads != 0 && core.array_bytes[memory] != 0;
    return access.start.buffer_end == 0 &&
           (access.start.host - core.memories[memory] < core.array_bytes[memory] || is_all_arrays);
  }

  /// The stores of one line through a raw pointer.
  struct Walk {
    uint64_t offset = 0;  ///< Of the latest.
    int64_t stride = 0;
    /// The end of the buffer that the walk started in, or 0.
    uint64_t end = 0;
  };

  struct State {
    /// The start of each buffer of the TPipe in UB, by its end.
    std::map<uint64_t, uint64_t> buffers;
    std::unordered_map<size_t, Walk> walks;  ///< By LineOf.
    /// What the last store has looked up, since the next is mostly its like.
    Walk* recent_walk = nullptr;
    SiteId recent_site = SiteTable::kUnknown;
    std::pair<uint64_t, uint64_t> recent_buffer;
  };

  /// The walk of the current line, and whether it is new.
  std::pair<Walk*, bool> WalkOf(const Core& core, State& state, Pipe pipe) {
    const SiteId site = sites_.Current(core, pipe);
    if (state.recent_walk != nullptr && state.recent_site == site) return {state.recent_walk, false};
    const auto [entry, is_new] = state.walks.try_emplace(LineOf(site));
    state.recent_site = site;
    state.recent_walk = &entry->second;
    return {state.recent_walk, is_new};
  }

  /// The end of the buffer that holds `offset`, or 0.
  static uint64_t EndOfBufferAt(State& state, uint64_t offset) {
    if (offset >= state.recent_buffer.first && offset < state.recent_buffer.second) return state.recent_buffer.second;
    const auto buffer = state.buffers.upper_bound(offset);
    if (buffer == state.buffers.end() || buffer->second > offset) return 0;
    // Buffers may overlap, and an offset then belongs to the one that ends first.
    const uint64_t earlier_end = buffer != state.buffers.begin() ? std::prev(buffer)->first : 0;
    state.recent_buffer = {std::max(buffer->second, earlier_end), buffer->first};
    return buffer->first;
  }

  /// A number for a line and its callers. An unrolled loop makes several sites of one line.
  size_t LineOf(SiteId site) {
    const auto [entry, is_new] = lines_.try_emplace(site, site);
    if (!is_new) return entry->second;
    std::string text;
    for (const SourceFrame& frame : sites_.Locate(site).frames) text += fmt::format("{}:{} ", frame.path, frame.line);
    if (!text.empty()) entry->second = std::hash<std::string>()(text);
    return entry->second;
  }

  /// A raw pointer does not say which buffer it came from. A store belongs to the buffer that it starts in, unless it
  /// keeps the stride of the last two from its line: those have shown the buffer already.
  void CheckRawStore(const Core& core, const Access& access, const Footprint& footprint) {
    State& state = states_[core];
    if (state.buffers.empty() || core.is_in_thread()) return;
    const uint64_t offset = access.start.host - core.memories[Index(Memory::kUb)];
    // An instruction's operands stand each for itself, as those of an address list do.
    const bool can_walk = !std::holds_alternative<std::monostate>(footprint.control);
    Walk lone;
    const auto [found, is_first] = can_walk ? WalkOf(core, state, footprint.pipe) : std::pair(&lone, true);
    Walk& walk = *found;
    const int64_t stride = is_first ? 0 : static_cast<int64_t>(offset - walk.offset);
    const uint64_t own_end = EndOfBufferAt(state, offset);
    const bool goes_on = stride > 0 && stride == walk.stride;
    // One step from one buffer to the next may be the choice between the two of a queue.
    walk = {
        .offset = offset, .stride = goes_on || own_end == walk.end ? stride : 0, .end = goes_on ? walk.end : own_end};
    if (walk.end == 0 || offset + access.extent <= walk.end) return;
    Report(core, Severity::kError, footprint.pipe, walk.end << 8 | Index(Memory::kUb), [&] {
      return fmt::format("dst is written {} bytes past the end of its buffer, which ends at offset {} of UB",
                         offset + access.extent - walk.end, walk.end);
    });
  }

  void CheckReservedUb(const Core& core, const Access& access, Pipe pipe) {
    const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(access.start.host));
    // A read there finds nothing that the kernel has written, and is followed as undefined data.
    if (offset + access.extent <= end_of_own_ub_ || offset >= ub_capacity_ || !access.writes()) return;
    const SiteId site = sites_.Current(core, pipe);
    reporter_.Report(
        core, {Severity::kError, FindingKind::kCapacity, site, SiteTable::kUnknown, Variant::kReservedUb}, [&] {
          const std::string message = fmt::format(
              "{} is written up to offset {} of UB, and the compiler and the library overwrite it from offset {} on",
              access.operand, offset + access.extent, end_of_own_ub_);
          return Explanation{.message = WithCallName(sites_.Locate(site), message),
                             .causes = {"the reserved end of UB"}};
        });
  }

  void CheckOnChip(const Core& core, const Access& access, Pipe pipe) {
    const Memory memory = access.start.memory;
    const Core& holder = core.HolderOf(access.start);
    const uint64_t offset = access.start.host - holder.memories[Index(memory)];
    const bool in_array = &holder == &core && IsInArray(core, access);
    const uint64_t limit = in_array
                               ? std::to_address(core.ArrayAt(access.start.host).end()) - core.memories[Index(memory)]
                               : access.start.buffer_end;
    // Instructions move whole blocks, so the rest of an array's last block is its own.
    const uint64_t allowed =
        in_array && !IsByElement(core, pipe) ? RoundUpTo<uint64_t>(limit, AlignmentOf(memory)) : limit;
    if (limit == 0 || offset + access.extent <= allowed) return;
    // Reading a neighbour's bytes into lanes that are then ignored is common, and harms nothing by itself.
    const Severity severity =
        access.writes() || IsByElement(core, pipe) || in_array ? Severity::kError : Severity::kWarning;
    const uint64_t buffer = limit << 8 | Index(memory);
    Report(core, severity, pipe, buffer, [&] {
      return fmt::format("{} is {} {} bytes past the end of its {}, which ends at offset {} of {}", access.operand,
                         Verb(access), offset + access.extent - limit, in_array ? "array" : "buffer", limit,
                         NameOf(memory));
    });
  }

  void CheckGlobal(const Core& core, const Access& access, Pipe pipe) {
    const Allocation* first = core.run().memory().Near(access.start.host);
    if (first != nullptr && IsUnmappedHostMemory(*first)) {
      return Report(core, Severity::kError, pipe, reinterpret_cast<uintptr_t>(first), [&] {
        return fmt::format(
            "{} is {} in host memory from aclrtMallocHost; copy it to the device, or map it with aclrtHostRegister",
            access.operand, Verb(access));
      });
    }
    if (first == nullptr || (access.start.host >= first->start && access.start.host + access.extent <= first->end()))
      return;
    // A later run may stray further than one that has drawn a warning.
    bool has_error = false;
    access.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      const std::byte* start = access.start.host + offset;
      const Allocation* allocation = core.run().memory().Near(start);
      if (has_error || allocation == nullptr || (start >= allocation->start && start + bytes <= allocation->end()))
        return;
      const int64_t excess = start + bytes - allocation->end();
      const bool is_short_read = !access.writes() && !IsByElement(core, pipe) && excess < kBlockBytes;
      has_error = start < allocation->start || !(is_short_read || start + bytes <= RoundedEnd(*allocation, core.arch));
      Report(core, has_error ? Severity::kError : Severity::kWarning, pipe, reinterpret_cast<uintptr_t>(allocation),
             [&] {
               const bool is_before = start < allocation->start;
               return fmt::format("{} is {} {} bytes {} {}", access.operand, Verb(access),
                                  is_before ? allocation->start - start : excess,
                                  is_before ? "before the start of" : "past the end of", Describe(*allocation));
             });
    });
  }

  static bool IsByElement(const Core& core, Pipe pipe) { return pipe == Pipe::kScalar || core.is_in_thread(); }
  static const char* Verb(const Access& access) { return access.writes() ? "written" : "read"; }

  /// `buffer` is any number that tells one buffer or allocation from the others.
  void Report(const Core& core, Severity severity, Pipe pipe, uint64_t buffer,
              const std::function<std::string()>& describe) {
    const SiteId site = sites_.Current(core, pipe);
    reporter_.Report(core, {severity, FindingKind::kOutOfBounds, site}, [&] {
      return Explanation{.message = WithCallName(sites_.Locate(site), describe()), .causes = {std::to_string(buffer)}};
    });
  }

  PerCore<State> states_;
  uint32_t ub_capacity_ = 0, end_of_own_ub_ = 0;
  std::unordered_map<SiteId, size_t> lines_;
};

}  // namespace

std::unique_ptr<Observer> MakeBoundsObserver(Context& context) { return std::make_unique<BoundsObserver>(context); }

}  // namespace belay::detail::check
