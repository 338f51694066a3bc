// Within one vector function the hardware does not order accesses to UB, unless a barrier or a register links them.
#include <map>

#include "runtime/isa/register_access.h"
#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

/// Vector and scalar stores and loads. A kind is one bit, and its index is the number of that bit.
constexpr int kKindCount = 4;
constexpr uint8_t kStores = BELAY_VECTOR_STORES | BELAY_SCALAR_STORES;

/// As MemType spells it.
const char* NameOfKind(uint8_t kind) {
  constexpr const char* kNames[] = {"VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD"};
  return kNames[std::countr_zero(kind)];
}

class VectorFunctionObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override { states_[core].Clear(); }

  ControlSet interests() const override {
    return ControlSet::Of<const RegisterAccess*, const LocalBarrier*, const UnalignedStoreEnd*,
                          const VectorFunctionEnd*>();
  }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    State& state = states_[core];
    if (const auto* access = std::get_if<const RegisterAccess*>(&footprint.control)) {
      if (!footprint.accesses().empty()) NoteAccess(core, state, **access, footprint.accesses()[0]);
    } else if (const auto* barrier = std::get_if<const LocalBarrier*>(&footprint.control)) {
      NoteBarrier(state, **barrier);
    } else if (const auto* end = std::get_if<const UnalignedStoreEnd*>(&footprint.control)) {
      if (state.open_stores.erase((*end)->end) != 0 && (*end)->named_end != (*end)->end)
        ReportMisplacedEnd(core, **end);
    } else {
      ReportOpenStores(core, state);
      state.Clear();
    }
  }

  void OnAccessInRun(const Core& core, const Footprint& footprint) override {
    NoteAccess(core, states_[core], *std::get<const RegisterAccess*>(footprint.control), footprint.accesses().front());
  }

 private:
  /// A load or store of some of the bytes of a block.
  struct BlockAccess {
    uint64_t number = 0;  ///< Counts the core's accesses.
    uint64_t computed;
    const void* data_register;
    uint32_t bytes;  ///< A bit for each.
    SiteId site;
    uint8_t kind;
  };

  /// For one block of UB, the latest access of each kind to each of its bytes. Most blocks have one in a function.
  struct Block {
    BlockAccess last;
    bool has_earlier = false;
    std::vector<BlockAccess> earlier;
  };

  struct State {
    void Clear() {
      for (auto& row : ordered_until) row.fill(accesses);
      open_stores.clear();
      before_function = accesses;
    }

    uint64_t accesses = 0;
    uint64_t before_function = 0;  ///< The number of the last access of earlier functions.
    /// For an earlier and a later kind of access, the number of the last access that is ordered before those to come.
    std::array<std::array<uint64_t, kKindCount>, kKindCount> ordered_until = {};
    /// What `ordered_until` was for each later kind when the last access of that kind came. A barrier after it passes
    /// that on.
    std::array<std::array<uint64_t, kKindCount>, kKindCount> awaited = {};
    std::vector<Block> blocks;
    /// By their end.
    std::map<const std::byte*, SiteId> open_stores;
  };

  static void NoteBarrier(State& state, const LocalBarrier& barrier) {
    for (int earlier = 0; earlier < kKindCount; ++earlier) {
      for (int later = 0; later < kKindCount; ++later) {
        if ((barrier.earlier >> earlier & barrier.later >> later & 1) == 0) continue;
        state.ordered_until[earlier][later] = state.accesses;
        for (int first = 0; first < kKindCount; ++first)
          state.ordered_until[first][later] =
              std::max(state.ordered_until[first][later], state.awaited[first][earlier]);
      }
    }
  }

  void NoteAccess(const Core& core, State& state, const RegisterAccess& insn, const Access& access) {
    const SiteId site = sites_.Current(core, Pipe::kVector);
    const uint64_t number = ++state.accesses, start = access.start.host - core.memories[Index(Memory::kUb)];
    const int kind = std::countr_zero(insn.kind);
    for (int first = 0; first < kKindCount; ++first) state.awaited[first][kind] = state.ordered_until[first][kind];
    if (state.blocks.empty()) state.blocks.resize(ArchitectureOf(core.arch).CapacityOf(Memory::kUb) / kBlockBytes);
    const BlockAccess whole = {number, insn.computed, insn.data_register, kWholeBlock, site, insn.kind};
    const auto touch = [&](Block& block, uint32_t bytes) __attribute__((always_inline)) {
      BlockAccess part = whole;
      part.bytes = bytes;
      if (block.last.number > state.before_function) return CheckAndRemember(core, state, block, part);
      block.last = part;
      block.has_earlier = false;
    };
    if (access.is_one_run() && (start | access.extent) % kBlockBytes == 0) {
      for (Block& block : std::span(&state.blocks[start / kBlockBytes], access.extent / kBlockBytes))
        touch(block, kWholeBlock);
    } else {
      access.ForEachRun([&](uint64_t offset, uint64_t length) {
        for (uint64_t at = start + offset, end = at + length; at < end; at = (at / kBlockBytes + 1) * kBlockBytes) {
          const uint64_t count = std::min(end - at, kBlockBytes - at % kBlockBytes);
          touch(state.blocks[at / kBlockBytes], MaskOfBytes(at % kBlockBytes, count));
        }
      });
    }
    if (!insn.is_left_open) return;
    state.open_stores.erase(access.start.host);
    if ((start + access.extent) % kBlockBytes != 0) state.open_stores[access.start.host + access.extent] = site;
  }

  [[gnu::noinline]] void CheckAndRemember(const Core& core, const State& state, Block& block, BlockAccess touch) {
    if (!std::exchange(block.has_earlier, true)) block.earlier.clear();
    block.earlier.push_back(block.last);
    for (const BlockAccess& earlier : block.earlier) {
      if (IsHazard(state, earlier, touch)) ReportHazard(core, earlier, touch);
    }
    // A line that fills a block bit by bit counts as one access, for as long as no barrier comes between.
    const uint64_t last_barrier = std::ranges::max(state.ordered_until[std::countr_zero(touch.kind)]);
    for (BlockAccess& earlier : block.earlier) {
      if (earlier.kind != touch.kind) continue;
      if (earlier.site == touch.site && earlier.number > last_barrier) touch.bytes |= earlier.bytes;
      earlier.bytes &= ~touch.bytes;
    }
    std::erase_if(block.earlier, [](const BlockAccess& earlier) { return earlier.bytes == 0; });
    block.last = touch;
  }

  static bool IsHazard(const State& state, const BlockAccess& earlier, const BlockAccess& later) {
    const uint8_t kinds = earlier.kind | later.kind;
    if ((earlier.bytes & later.bytes) == 0 || (kinds & kStores) == 0) return false;
    if (earlier.number <= state.ordered_until[std::countr_zero(earlier.kind)][std::countr_zero(later.kind)])
      return false;
    if ((kinds & BELAY_VECTOR_ACCESSES) == 0) return false;
    if (earlier.data_register != nullptr && earlier.data_register == later.data_register) return false;
    // A store whose value may have been computed from a load waits for that load.
    return (earlier.kind & kStores) != 0 || (earlier.kind == BELAY_VECTOR_LOADS && earlier.computed == later.computed);
  }

  void ReportHazard(const Core& core, const BlockAccess& earlier, const BlockAccess& later) {
    reporter_.Report(core, {Severity::kError, FindingKind::kPipeRace, later.site, earlier.site}, [&] {
      const bool was_written = (earlier.kind & kStores) != 0;
      return Explanation{fmt::format("{} {} bytes of UB that {} in the same vector function may still be {}",
                                     sites_.CallAt(later.site), (later.kind & kStores) != 0 ? "writes" : "reads",
                                     sites_.CallAt(earlier.site), was_written ? "writing" : "reading"),
                         {{earlier.site, was_written ? "written here" : "read here"},
                          {later.site, fmt::format("order the two with LocalMemBar<MemType::{}, MemType::{}>()",
                                                   NameOfKind(earlier.kind), NameOfKind(later.kind))}}};
    });
  }

  void ReportMisplacedEnd(const Core& core, const UnalignedStoreEnd& insn) {
    const SiteId site = sites_.Current(core, Pipe::kVector);
    reporter_.Report(core, {Severity::kWarning, FindingKind::kBadParameter, site}, [&] {
      return Explanation{fmt::format("{} names an address {} bytes from where the unaligned stores ended",
                                     sites_.CallAt(site), insn.named_end - insn.end)};
    });
  }

  void ReportOpenStores(const Core& core, const State& state) {
    for (const auto& [end, site] : state.open_stores) {
      reporter_.Report(core, {Severity::kError, FindingKind::kUnpairedEvent, site}, [&] {
        return Explanation{fmt::format("{} leaves its last {} bytes in the unaligned register, and the vector function "
                                       "ends without writing them",
                                       sites_.CallAt(site), reinterpret_cast<uintptr_t>(end) % kBlockBytes),
                           {{site, "follow it with StoreUnAlignPost"}}};
      });
    }
  }

  PerCore<State> states_;
};

}  // namespace

std::unique_ptr<Observer> MakeVectorFunctionObserver(Context& context) {
  return std::make_unique<VectorFunctionObserver>(context);
}

}  // namespace belay::detail::check
