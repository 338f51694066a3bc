// Finds a kernel that ends with a mode changed. A core keeps its registers, so the next kernel there inherits it.
#include <array>
#include <functional>

#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

struct StickyMode {
  /// The field of the core that holds it.
  const void* (*field)(const CoreState&);
  /// Whether it differs from what a kernel may expect to find.
  bool (*is_changed)(const CoreState&);
  /// The kind of core on which it has an effect, or none for both.
  std::optional<CoreKind> kind;
  /// An error spoils ordinary instructions, which nearly every kernel has.
  Severity severity;
  const char* message;
};

#define BELAY_MODE(member, is_changed)                                                           \
  [](const CoreState& core) -> const void* { return &core.member; }, [](const CoreState& core) { \
    const auto& value = core.member;                                                             \
    return is_changed;                                                                           \
  }

constexpr StickyMode kStickyModes[] = {
    {BELAY_MODE(copy.atomic.operation, value != AtomicOperation::kNone), std::nullopt, Severity::kError,
     "the atomic mode is still set when the kernel ends, so the next kernel's stores may be atomic too; call "
     "SetAtomicNone"},
    {BELAY_MODE(vector.counter_mode, value), CoreKind::kVector, Severity::kError,
     "the mask is still in counter mode when the kernel ends, and the next kernel inherits that; call SetMaskNorm and "
     "ResetMask"},
    // Bit 48 of CTRL is not here: the vendor's pages disagree on which of its values a kernel should leave.
    {BELAY_MODE(vector.saturation.integers, value), CoreKind::kVector, Severity::kWarning,
     "integer arithmetic still saturates when the kernel ends, and the next kernel inherits that; put back bit 53 of "
     "CTRL"},
    {BELAY_MODE(vector.saturation.casts, !value), CoreKind::kVector, Severity::kWarning,
     "conversions to integers still wrap when the kernel ends, and the next kernel inherits that; put back bit 59 of "
     "CTRL"},
    {BELAY_MODE(vector.saturation.keeps_nan, value), CoreKind::kVector, Severity::kWarning,
     "the fp8 types still keep NaN when the kernel ends, and the next kernel inherits that; put back bit 50 of CTRL"},
    {BELAY_MODE(vector.saturation.is_global, !value), CoreKind::kVector, Severity::kWarning,
     "register conversions still obey their own saturation mode when the kernel ends, and the next kernel inherits "
     "that; put back bit 60 of CTRL"},
    {BELAY_MODE(cube.hf32, value), CoreKind::kCube, Severity::kWarning,
     "HF32 is still on when the kernel ends, so the next kernel's float products may lose precision; turn it off with "
     "SetHF32Mode"},
    {BELAY_MODE(cube.visits_rows_first, value), CoreKind::kCube, Severity::kWarning,
     "the order in which Mmad fills L0C is still changed when the kernel ends, and the next kernel inherits that; put "
     "it back with the call that changed it, such as SetMMLayoutTransform(false)"},
    {BELAY_MODE(cube.fp8_is_hifloat, value), CoreKind::kCube, Severity::kWarning,
     "Mmad still takes fp8 as hifloat8_t when the kernel ends, and the next kernel inherits that; call "
     "ResetCtrlSpr<45, 45>"},
    {BELAY_MODE(cube.l1_boundary, value != 0), CoreKind::kCube, Severity::kWarning,
     "a boundary of L1 is still set when the kernel ends, so the next kernel's loads of feature maps may wrap round; "
     "call SetLoadDataBoundary(0)"},
    {BELAY_MODE(copy.load_loops.inner.count, value != 1 || core.copy.load_loops.outer.count != 1), CoreKind::kVector,
     Severity::kWarning,
     "the loops of copies into UB are still set when the kernel ends, so the next kernel's copies may repeat; call "
     "ResetLoopModePara"},
    {BELAY_MODE(copy.store_loops.inner.count, value != 1 || core.copy.store_loops.outer.count != 1), CoreKind::kVector,
     Severity::kWarning,
     "the loops of copies out of UB are still set when the kernel ends, so the next kernel's copies may repeat; call "
     "ResetLoopModePara"},
};

#undef BELAY_MODE

class ModeObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  ControlSet interests() const override { return ControlSet::Of<std::monostate>(); }

  void OnCoreBegin(const Core& core) override { histories_[core] = {}; }

  void OnRegisterWrite(const Core& core, const void* field) override {
    for (size_t i = 0; i < std::size(kStickyModes); ++i) {
      if (kStickyModes[i].field(core) == field) histories_[core][i].last_write = sites_.Current(core, Pipe::kScalar);
    }
  }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    // Unrolled, each test is a load from the core.
#pragma clang loop unroll(full)
    for (size_t i = 0; i < std::size(kStickyModes); ++i) {
      if (kStickyModes[i].is_changed(core)) histories_[core][i].last_use = sites_.Current(core, footprint.pipe);
    }
  }

  void OnCoreEnd(const Core& core) override {
    for (size_t i = 0; i < std::size(kStickyModes); ++i) {
      const StickyMode& mode = kStickyModes[i];
      if (!mode.is_changed(core) || mode.kind.value_or(core.place.kind) != core.place.kind) continue;
      const History& history = histories_[core][i];
      const SiteId site = history.last_use != SiteTable::kUnknown ? history.last_use : history.last_write;
      const Problem problem = {.severity = mode.severity,
                               .kind = FindingKind::kUnpairedEvent,
                               .site = site,
                               .other_site = history.last_write,
                               .variant = Variant::kModeLeftSet};
      reporter_.Report(core, problem, [&] {
        Explanation explanation = {.message = mode.message};
        if (history.last_write != SiteTable::kUnknown && history.last_write != site)
          explanation.notes = {{history.last_write, "set here"}};
        return explanation;
      });
    }
  }

 private:
  struct History {
    /// The last instruction that ran while the mode was changed.
    SiteId last_use = SiteTable::kUnknown;
    /// Known only for a call that was inlined into code built with --sanitizer.
    SiteId last_write = SiteTable::kUnknown;
  };

  PerCore<std::array<History, std::size(kStickyModes)>> histories_;
};

}  // namespace

std::unique_ptr<Observer> MakeModeObserver(Context& context) { return std::make_unique<ModeObserver>(context); }

}  // namespace belay::detail::check
