// Finds the overruns that the device runs through. Those that it does not have already stopped the instruction.
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

class BoundsObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  ControlSet interests() const override { return kAllButEvents; }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    for (const Access& access : footprint.accesses()) {
      if (access.start.memory == Memory::kGlobal) {
        CheckGlobal(core, access, footprint.pipe);
      } else {
        CheckOnChip(core, access, footprint.pipe);
      }
    }
  }

 private:
  void CheckOnChip(const Core& core, const Access& access, Pipe pipe) {
    const Memory memory = access.start.memory;
    const Core& holder = core.HolderOf(access.start);
    const uint64_t offset = access.start.host - holder.memories[Index(memory)];
    // A SIMT kernel has no UB but its arrays.
    const bool is_all_arrays = core.run().plan().kernel.max_threads != 0 && core.array_bytes[Index(memory)] != 0;
    const bool in_array =
        &holder == &core && access.start.buffer_end == 0 && (offset < core.array_bytes[Index(memory)] || is_all_arrays);
    const uint64_t limit =
        in_array ? core.EndOfArrayAt(access.start.host) - core.memories[Index(memory)] : access.start.buffer_end;
    // Instructions move whole blocks, so the rest of an array's last block is its own.
    const uint64_t allowed =
        in_array && !IsByElement(core, pipe) ? RoundUpTo<uint64_t>(limit, AlignmentOf(memory)) : limit;
    if (limit == 0 || offset + access.extent <= allowed) return;
    // Reading a neighbour's bytes into lanes that are then ignored is common, and harms nothing by itself.
    const Severity severity =
        access.writes() || IsByElement(core, pipe) || in_array ? Severity::kError : Severity::kWarning;
    Report(core, severity, pipe, [&] {
      return fmt::format("{} is {} {} bytes past the end of its {}, which ends at offset {} of {}", access.operand,
                         Verb(access), offset + access.extent - limit, in_array ? "array" : "buffer", limit,
                         NameOf(memory));
    });
  }

  void CheckGlobal(const Core& core, const Access& access, Pipe pipe) {
    const Allocation* first = core.run().memory().Near(access.start.host);
    if (first != nullptr && first->is_host && !first->is_registered) {
      return Report(core, Severity::kError, pipe, [&] {
        return fmt::format(
            "{} is {} in host memory from aclrtMallocHost; copy it to the device, or map it with aclrtHostRegister",
            access.operand, Verb(access));
      });
    }
    if (first == nullptr || (access.start.host >= first->start && access.start.host + access.extent <= first->end()))
      return;
    bool is_reported = false;
    access.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      const std::byte* start = access.start.host + offset;
      const Allocation* allocation = core.run().memory().Near(start);
      if (is_reported || allocation == nullptr || (start >= allocation->start && start + bytes <= allocation->end()))
        return;
      is_reported = true;
      const int64_t excess = start + bytes - allocation->end();
      const bool is_rounding =
          !access.writes() && !IsByElement(core, pipe) && start >= allocation->start && excess < kBlockBytes;
      Report(core, is_rounding ? Severity::kWarning : Severity::kError, pipe, [&] {
        const bool is_before = start < allocation->start;
        return fmt::format("{} is {} {} bytes {} an allocation of {} bytes", access.operand, Verb(access),
                           is_before ? allocation->start - start : excess,
                           is_before ? "before the start of" : "past the end of", allocation->bytes);
      });
    });
  }

  static bool IsByElement(const Core& core, Pipe pipe) { return pipe == Pipe::kScalar || core.is_in_thread(); }
  static const char* Verb(const Access& access) { return access.writes() ? "written" : "read"; }

  void Report(const Core& core, Severity severity, Pipe pipe, const std::function<std::string()>& describe) {
    const SiteId site = sites_.Current(core, pipe);
    reporter_.Report(core, {severity, FindingKind::kOutOfBounds, site},
                     [&] { return Explanation{WithCallName(sites_.Locate(site), describe())}; });
  }
};

}  // namespace

std::unique_ptr<Observer> MakeBoundsObserver(Context& context) { return std::make_unique<BoundsObserver>(context); }

}  // namespace belay::detail::check
