#include "belay/core/control_register.h"

#include <algorithm>
#include <iterator>

#include "belay/core/core_state.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

/// Calls `visit(bit, flag, value of the bit when the flag is true)` for each bit that has an effect.
template <class Visit>
void ForEachFlag(CoreState& core, Visit visit) {
  Saturation& saturation = core.vector.saturation;
  visit(46, core.cube.hf32, true);
  visit(47, core.cube.hf32_ties_to_zero, true);
  visit(48, saturation.floats, false);
  visit(51, core.cube.visits_rows_first, true);
  visit(53, saturation.integers, true);
  visit(56, core.vector.counter_mode, true);
  visit(59, saturation.casts, false);
  const auto has_bit = [&core](int bit) { return ((core.chip().reachable_control_bits >> bit) & 1) != 0; };
  if (has_bit(45)) visit(45, core.cube.fp8_is_hifloat, true);
  if (has_bit(50)) visit(50, saturation.keeps_nan, true);
  if (has_bit(60)) visit(60, saturation.is_global, true);
}

// Bits 6 to 8 hold the type of atomic stores, counted from 1, and bits 9 and 10 their operation.
constexpr int kAtomicShift = 6;
constexpr uint64_t kAtomicBits = uint64_t{31} << kAtomicShift;
constexpr DataType kAtomicTypeCodes[] = {DataType::kFloat, DataType::kHalf, DataType::kInt16,
                                         DataType::kInt32, DataType::kInt8, DataType::kBFloat16};

uint64_t Pack(CoreState& core) {
  uint64_t bits = core.written.control;
  ForEachFlag(core, [&](int bit, bool flag, bool when_true) {
    bits = (bits & ~(uint64_t{1} << bit)) | uint64_t{flag == when_true} << bit;
  });
  const AtomicMode& atomic = core.copy.atomic;
  if (atomic.operation == AtomicOperation::kNone) return bits & ~(uint64_t{7} << kAtomicShift);
  const uint64_t type = std::ranges::find(kAtomicTypeCodes, atomic.type) - kAtomicTypeCodes + 1;
  return (bits & ~kAtomicBits) | (type | (Index(atomic.operation) - 1) << 3) << kAtomicShift;
}

}  // namespace

uint64_t ReadControl() noexcept { return Pack(CurrentCore()); }

void WriteControl(uint64_t bits) noexcept {
  CoreState& core = CurrentCore();
  core.written.control = bits;
  ForEachFlag(core, [&](int bit, bool& flag, bool when_true) { flag = ((bits >> bit & 1) != 0) == when_true; });
  const auto type = static_cast<int64_t>(bits >> kAtomicShift & 7);
  const auto operation = static_cast<int64_t>(bits >> (kAtomicShift + 3) & 3);
  core.copy.atomic.operation = AtomicOperation::kNone;
  if (type == 0) return;
  CheckRange("CTRL[8:6]", type, 0, std::size(kAtomicTypeCodes));
  CheckRange("CTRL[10:9]", operation, 0, 2);
  core.copy.atomic = {static_cast<AtomicOperation>(operation + 1), kAtomicTypeCodes[type - 1]};
}

uint64_t InitialControl() noexcept {
  CoreState fresh{.arch = CurrentCore().arch};
  return Pack(fresh);
}

}  // namespace belay::detail
