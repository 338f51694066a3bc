// All that the machine and its observers know of an instruction.
#pragma once

#include <array>
#include <span>
#include <variant>

#include "belay/isa/scalar.h"
#include "belay/isa/sync.h"
#include "belay/isa/type_support.h"
#include "runtime/isa/access.h"
#include "runtime/isa/fault.h"
#include "runtime/isa/work.h"

namespace belay::detail {

/// How the values read become the values written, so that an observer can follow undefined data.
enum class Flow : uint8_t {
  /// The n-th element written depends on the n-th element of each read, counted in the order of Access::ForEachRun.
  /// A write with another number of elements (padding), or with nothing read, holds constants.
  kElementWise,
  /// Elements move unchanged to other places. Executing the instruction on other data moves that data the same way.
  kPermute,
  /// Many elements combine into one result, which a single undefined element spoils.
  kReduce,
  /// Any other dependence.
  kOpaque,
};

struct RegisterAccess;
struct LocalBarrier;
struct UnalignedStoreEnd;
struct VectorFunctionEnd;
struct ThreadAccess;
struct ThreadEvent;
struct ServerStep;

/// The instruction itself, if it orders others or acts on the scalar cache.
using Control = std::variant<std::monostate, SetEvent, WaitEvent, Barrier, CrossCoreSet, CrossCoreWait, SendMessage,
                             ReceiveMessage, ScalarAccess, CacheFlush, MutexStep, const RegisterAccess*,
                             const LocalBarrier*, const UnalignedStoreEnd*, const VectorFunctionEnd*,
                             const ThreadAccess*, const ThreadEvent*, const ServerStep*>;

/// Some of the alternatives of Control.
struct ControlSet {
  static constexpr size_t kCount = std::variant_size_v<Control>;

  template <typename... Controls>
  static constexpr ControlSet Of() {
    return {((1U << Control(std::in_place_type<Controls>).index()) | ... | 0U)};
  }
  template <typename... Controls>
  static constexpr ControlSet AllBut() {
    return {~Of<Controls...>().bits};
  }

  constexpr bool Contains(size_t index) const { return (bits >> index & 1) != 0; }

  uint32_t bits;
};

class Footprint {
 public:
  /// TransDataTo5HD, the widest instruction, names 16 sources and 16 destinations.
  static constexpr size_t kMaxAccesses = 34;

  explicit Footprint(Arch arch) : arch_(arch) {}

  Arch arch() const { return arch_; }
  const Architecture& chip() const { return ArchitectureOf(arch_); }
  std::span<const Access> accesses() const { return {accesses_.data(), count_}; }

  /// Adds a strided operand, with its memory's usual alignment. The result may be adjusted. An empty one is dropped.
  /// Inlined, so that the axes that an instruction does not use cost nothing.
  [[gnu::always_inline]] Access& Add(const char* operand, AccessMode mode, Address start, uint32_t element_bits,
                                     const Strided& shape) {
    Access& access = accesses_.at(count_);
    access.operand = operand;
    access.start = start;
    access.mode = mode;
    access.steers = false;
    access.unit_flag = UnitFlag::kOff;
    access.element_bits = element_bits;
    access.alignment = AlignmentOf(start.memory);
    access.extent = shape.extent();
    access.shape = shape.Joined();
    access.lanes = nullptr;
    if (access.extent != 0) ++count_;
    return access;
  }

  /// Adds the active lanes of a vector operand, which must be in UB. `lanes` must outlive the footprint.
  Access& Add(const char* operand, AccessMode mode, const Operand& vector, uint32_t element_bits, const Lanes& lanes);

  /// Raises bad-parameter unless the chip has this instruction for `type`.
  void RequireType(const TypeSupport& support, DataType type) const {
    if (!support.On(arch_).Contains(type)) {
      Raise(FindingKind::kBadParameter, "{} has no such instruction for {}", ArchitectureOf(arch_).name, NameOf(type));
    }
  }

  /// Raises bad-parameter on a chip that lacks the feature. `what` names it in the message.
  void RequireFeature(bool Architecture::* feature, const char* what) const {
    if (!(chip().*feature)) Raise(FindingKind::kBadParameter, "{} has no {}", chip().name, what);
  }

  Pipe pipe = Pipe::kScalar;
  Flow flow = Flow::kElementWise;
  Work work;
  /// The instruction is an Mmad too small for the hardware to order the next one after it.
  bool needs_cube_barrier = false;
  /// The instruction lowers the unit flag of every block of L0C.
  bool clears_unit_flags = false;
  /// The instruction reads global memory through the cache of multi-dimensional copies.
  bool uses_grid_cache = false;
  Control control;
  bool waits_for_other_cores = false;
  /// The descriptor points to a register or a variable of its caller, so a copy of it cannot run later.
  bool reaches_outside_memory = false;

 private:
  Arch arch_;
  size_t count_ = 0;
  std::array<Access, kMaxAccesses> accesses_;
};

/// Raises bad-parameter unless `at` is in `memory`.
inline void RequireMemory(const char* operand, Address at, Memory memory) {
  if (at.memory != memory) {
    Raise(FindingKind::kBadParameter, "{} is in {}, and must be in {}", operand, NameOf(at.memory), NameOf(memory));
  }
}

/// Whether the active lanes of `vector` are one run of memory that starts at its first byte.
inline bool IsDense(const Operand& vector, uint32_t element_bits, const Lanes& lanes) {
  if (vector.block_stride != 1 || !IsPrefix(lanes.last_mask)) return false;
  return lanes.repeats <= 1 || (lanes.mask == FirstLanes(lanes.per_repeat) &&
                                vector.repeat_stride * kBlockBytes * 8 == lanes.per_repeat * element_bits);
}

/// The number of lanes up to the last active one.
inline uint64_t LaneSpan(const Lanes& lanes) {
  return lanes.repeats == 0 ? 0 : uint64_t{lanes.repeats - 1} * lanes.per_repeat + LaneEnd(lanes.last_mask);
}

/// The bytes from the start of `vector` to the end of its last active lane.
uint64_t ExtentOf(const Operand& vector, uint32_t element_bits, const Lanes& lanes);

}  // namespace belay::detail
