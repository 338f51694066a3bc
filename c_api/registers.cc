// The special registers, in the hardware's own packing.
#include <cstring>

#include "belay/isa/fixpipe.h"
#include "belay/language/core_intrinsics.h"
#include "c_api/operands.h"

using namespace belay::detail;

namespace {

constexpr uint32_t kScalesUnit = CopyUnitOf(Memory::kFixpipe);

/// Calls `visit(bit, flag, value of the bit when the flag is true)` for each bit of CTRL that has an effect.
template <class Visit>
void ForEachControlBit(CoreState& core, Visit visit) {
  visit(BELAY_HF32_BIT, core.cube.hf32, true);
  visit(BELAY_HF32_TIES_BIT, core.cube.hf32_ties_to_zero, true);
  visit(BELAY_KEEPS_INF_BIT, core.vector.saturation.floats, false);
  visit(BELAY_ROWS_FIRST_BIT, core.cube.visits_rows_first, true);
  visit(BELAY_CLAMPS_INTEGERS_BIT, core.vector.saturation.integers, true);
  visit(BELAY_COUNTER_BIT, core.vector.counter_mode, true);
  visit(BELAY_WRAPS_CASTS_BIT, core.vector.saturation.casts, false);
}

uint64_t ReadControl(CoreState& core) {
  uint64_t bits = core.written.control;
  ForEachControlBit(core, [&](int bit, bool flag, bool when_true) {
    bits = flag == when_true ? sbitset1(bits, bit) : sbitset0(bits, bit);
  });
  return bits;
}

}  // namespace

void belay_set(belay_setting which, uint64_t value) {
  CoreState& core = CurrentCore();
  const auto field = [value](int index) { return static_cast<uint16_t>(value >> (16 * index)); };
  switch (which) {
    case BELAY_CTRL:
      core.written.control = value;
      return ForEachControlBit(
          core, [&](int bit, bool& flag, bool when_true) { flag = ((value >> bit & 1) != 0) == when_true; });
    case BELAY_DEQ_SCALE:
      core.vector.deq_scale = value;
      return;
    case BELAY_COPY_PADDING:
      core.copy.pad = {static_cast<uint32_t>(value), true};
      return;
    case BELAY_LEFT_FEATURE_MAP:
    case BELAY_RIGHT_FEATURE_MAP:
      core.cube.feature_maps[which - BELAY_LEFT_FEATURE_MAP] = FeatureMap::Unpack(value);
      return;
    case BELAY_IMAGE_PADDING:
      core.cube.padding = static_cast<uint32_t>(value);
      return;
    case BELAY_IMAGE_BOUNDARY:
      core.cube.l1_boundary = static_cast<uint32_t>(value);
      return;
    case BELAY_IMAGE_REPEAT:
      core.cube.repeat = {field(0), static_cast<uint8_t>(field(1)), (value >> 24 & 1) != 0};
      return;
    case BELAY_FIXPIPE_BATCH:
      core.cube.batch = {field(0), field(1), field(2)};
      return;
    case BELAY_FIXPIPE_SCALE:
      core.cube.scale = value;
      return;
    case BELAY_FIXPIPE_CONFIG:
      core.written.fixpipe_config = value;
      core.cube.scales_offset = (value >> 8 & 0xFF) * kScalesUnit;
      if (value >> 63 != 0) Issue(ClearUnitFlags{});
      return;
    case BELAY_SYNC_BASE:
      return set_ffts_base_addr(value);
  }
}

uint64_t belay_read(belay_reading which) {
  CoreState& core = CurrentCore();
  const VectorResults& results = core.vector.results;
  switch (which) {
    case BELAY_READ_CTRL:
      return ReadControl(core);
    case BELAY_READ_FIXPIPE_CONFIG:
      return (core.written.fixpipe_config & ~uint64_t{0xFF00}) | core.cube.scales_offset / kScalesUnit << 8;
    case BELAY_READ_SYNC_BASE:
      return core.written.sync_base;
    case BELAY_READ_SUM:
      return results.sum;
    case BELAY_READ_EXTREME:
      return uint64_t{results.extreme_index} << 32 | results.extreme;
    case BELAY_READ_KEPT:
      return results.kept;
    case BELAY_READ_MERGED:
      return Scalar::Of(results.merged).bits;
    case BELAY_READ_CORE:
      return core.place.index();
    case BELAY_READ_SUB_BLOCK:
      return get_subblockid();
    case BELAY_READ_SUB_BLOCK_COUNT:
      return get_subblockdim();
    case BELAY_READ_CYCLES:
      return SystemCycles();
    case BELAY_READ_VERSION:
      return CoreVersionOf(core.arch);
  }
  Fail(FindingKind::kBadParameter, "there is no register %d", which);
}

void belay_set_ctrl_bit(int bit, bool value) {
  ForEachControlBit(CurrentCore(), [&](int each, bool& flag, bool when_true) {
    if (each == bit) flag = value == when_true;
  });
}

void belay_set_mask(uint64_t high, uint64_t low) { CurrentCore().vector.mask = JoinMask(high, low); }

static_assert(BELAY_ATOMIC_min == Index(AtomicOperation::kMin));
void belay_set_atomic_op(belay_atomic_op op) { CurrentCore().copy.atomic.operation = static_cast<AtomicOperation>(op); }
void belay_set_atomic_type(belay_type type) { CurrentCore().copy.atomic.type = TypeOf(type); }

uint64_t belay_on_chip_address(uint64_t offset) {
  const auto base = RunsHere(Unit::kVector) ? reinterpret_cast<uintptr_t>(WholeUb().host) : kOffsetTag;
  return base + static_cast<uint32_t>(offset);
}

void belay_require_zero(const char* name, uint64_t value) {
  if (value != 0) Fail(FindingKind::kUnsupported, "%s must be 0", name);
}
