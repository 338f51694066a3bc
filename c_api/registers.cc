// The special registers, in the hardware's own packing.
#include <cstring>

#include "belay/c_api/dav3510/detail/library.h"
#include "belay/core/control_register.h"
#include "belay/isa/fixpipe.h"
#include "belay/language/casts.h"
#include "belay/language/core_intrinsics.h"
#include "c_api/operands.h"

using namespace belay::detail;

namespace {

constexpr uint32_t kScalesUnit = kFixpipeBlockBytes;

}  // namespace

void belay_set(belay_setting which, uint64_t value) {
  CoreState& core = CurrentCore();
  const auto field = [value](int index) { return static_cast<uint16_t>(value >> (16 * index)); };
  switch (which) {
    case BELAY_CTRL:
      return WriteControl(value);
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
      core.cube.repeat = {field(0), static_cast<uint8_t>(field(1)), (value >> 24 & 1) != 0, field(2)};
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
    case BELAY_STORE_ATOMIC:
      CurrentCore().written.store_atomic_config = value;
      return;
    case BELAY_SYNC_BASE:
      return set_ffts_base_addr(value);
  }
}

void belay_set_for_cube(belay_cube_setting which, uint64_t value) {
  CubeRegisters& cube = CurrentCore().cube;
  const auto field = [value](int index) { return static_cast<uint16_t>(value >> (16 * index)); };
  switch (which) {
    case BELAY_RIGHT_IMAGE_REPEAT:
      belay_require_zero("the start along m", field(3));
      cube.right_repeat = {field(0), static_cast<uint8_t>(field(1)), (value >> 24 & 1) != 0, field(2)};
      return;
    case BELAY_RESULT_BATCH:
      cube.batch = {field(0), field(1), static_cast<uint32_t>(value >> 32), kProductRowBytes, cube.batch.row_stride};
      return;
    case BELAY_RESULT_ROW_STRIDE:
      cube.batch.row_stride = field(3);
      return;
    case BELAY_RELU_SLOPE:
      cube.slope = static_cast<uint32_t>(value);
      return;
    case BELAY_HIFLOAT_MODE:
      cube.fp8_is_hifloat = value != 0;
      return;
  }
}

uint64_t belay_read(belay_reading which) {
  CoreState& core = CurrentCore();
  const VectorResults& results = core.vector.results;
  switch (which) {
    case BELAY_READ_CTRL:
      return ReadControl();
    case BELAY_READ_FIXPIPE_CONFIG:
      return (core.written.fixpipe_config & ~uint64_t{0xFF00}) | core.cube.scales_offset / kScalesUnit << 8;
    case BELAY_READ_STORE_ATOMIC:
      return core.written.store_atomic_config;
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
  WriteControl(value ? sbitset1(ReadControl(), bit) : sbitset0(ReadControl(), bit));
}

void belay_set_mask(uint64_t high, uint64_t low) { CurrentCore().vector.mask = JoinMask(high, low); }

static_assert(BELAY_ATOMIC_min == Index(AtomicOperation::kMin));
void belay_set_atomic_op(belay_atomic_op op) { CurrentCore().copy.atomic.operation = static_cast<AtomicOperation>(op); }
void belay_set_atomic_type(belay_type type) { CurrentCore().copy.atomic.type = TypeOf(type); }

uint64_t belay_on_chip_address(uint64_t offset) {
  const auto in_memory = static_cast<uint32_t>(offset);
  return RunsHere(Unit::kVector) ? UbOperand(in_memory) : kOffsetTag + in_memory;
}

void belay_require_zero(const char* name, uint64_t value) {
  if (value != 0) Fail(FindingKind::kUnsupported, "%s must be 0", name);
}
