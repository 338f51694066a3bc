// Fills an instruction's descriptor with seeded values, field by field.
#pragma once

#include <span>

#include "belay/core/core_state.h"
#include "belay/isa/copy.h"
#include "belay/isa/cube_load.h"
#include "belay/isa/fixpipe.h"
#include "belay/isa/matrix_multiply.h"
#include "belay/isa/sync.h"
#include "belay/isa/vector_binary.h"
#include "belay/isa/vector_compare.h"
#include "belay/isa/vector_convert.h"
#include "belay/isa/vector_fill.h"
#include "belay/isa/vector_multiply_add.h"
#include "belay/isa/vector_permute.h"
#include "belay/isa/vector_reduce.h"
#include "belay/isa/vector_rows.h"
#include "belay/isa/vector_sort.h"
#include "belay/isa/vector_special.h"
#include "belay/isa/vector_unary.h"
#include "tests/support/random.h"

namespace belay::test {

using namespace belay::detail;

inline constexpr std::tuple kLastEnumerators = {Addend::kBias,
                                                AtomicOperation::kMin,
                                                BinaryOp::kShiftRight,
                                                CastMode::kHybrid,
                                                CompareMaskMove::Direction::kStore,
                                                ExtremeLayout::kIndex,
                                                FillPattern::kAscending,
                                                FoldOp::kSumOfSquares,
                                                FlagScope::kCubeAndOneVector,
                                                Hf32::kTiesToZero,
                                                MultiplyAddOp::kScaleDstRelu,
                                                NarrowingOp::kMulScalar,
                                                Pipe::kFixpipe,
                                                ProductLayout::kColumns,
                                                ReduceOp::kMin,
                                                ReduceScope::kTotal,
                                                Relation::kNotEqual,
                                                ScalarOp::kOr,
                                                Selector::Kind::kAdvancing,
                                                Slope::kEachColumn,
                                                SpecialOp::kAxpy,
                                                UnaryOp::kNeg,
                                                UnitFlag::kFlip};

/// Most values are ones that a kernel might give, so that many instructions pass their checks, and a few are absurd.
class Dice {
 public:
  /// `memories` are where the descriptor's addresses usually lie, in the order of its fields.
  Dice(uint32_t seed, std::span<const Memory> memories, std::span<std::byte> global)
      : random_(seed), memories_(memories), global_(global), oddity_(Pick({0, 3, 15})), type_(AnyType()) {}

  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[random_.Between(0, choices.size() - 1)];
  }

  template <typename T>
  T Roll() {
    if constexpr (std::is_same_v<T, bool>)
      return random_.Flip();
    else if constexpr (std::is_same_v<T, LaneMask>)
      return Pick({~LaneMask{0}, FirstLanes(random_.Between(0, 128)), JoinMask(random_.Bits(), random_.Bits())});
    else if constexpr (std::is_arithmetic_v<T>)
      return static_cast<T>(Number());
    else if constexpr (std::is_same_v<T, DataType>)
      return random_.Between(0, 3) == 0 ? AnyType() : type_;
    else if constexpr (std::is_same_v<T, Arch>)
      return CurrentCore().arch;
    else if constexpr (std::is_same_v<T, QuantMode_t>)
      return random_.Flip() ? NoQuant : random_.Between<T>(0, QS322BF16_PRE);
    else if constexpr (std::is_enum_v<T>)
      return static_cast<T>(random_.Between(0, static_cast<int>(std::get<T>(kLastEnumerators))));
    else if constexpr (std::is_same_v<T, Address>)
      return AnyAddress();
    else if constexpr (std::is_same_v<T, Scalar>)
      return {random_.Flip() ? random_.Bits() : Number()};
    else if constexpr (std::is_same_v<T, OperandOrScalar>)
      return random_.Flip() ? T(Roll<Operand>()) : T(Roll<Scalar>());
    else if constexpr (std::is_same_v<T, LaneMask*>)
      return &CurrentCore().vector.compare_mask;
    else if constexpr (std::is_same_v<T, VectorResults*>)
      return &CurrentCore().vector.results;
    else if constexpr (std::is_same_v<T, Scalar*>)
      return &scalar_;
    else
      return RollFields<T>();
  }

  Lanes AnyLanes(uint32_t per_repeat) {
    return random_.Flip() ? Lanes::Counted(IsOdd() ? Number() % (1 << 20) : random_.Between(0, 700), per_repeat)
                          : Lanes::Masked(Roll<LaneMask>(), Roll<uint8_t>(), per_repeat);
  }

 private:
  struct Field {
    template <typename T>
    operator T() const {
      return dice->Roll<T>();
    }
    operator OperandOrScalar() const { return dice->Roll<OperandOrScalar>(); }
    Dice* dice;
  };

  template <typename T, typename... Fields>
  T RollFields(Fields... fields) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wmissing-braces"
    if constexpr (requires { T{fields..., Field{}}; } || !requires { T{fields...}; })
      return RollFields<T>(fields..., Field{this});
    else
      return T{fields...};
#pragma clang diagnostic pop
  }

  bool IsOdd() { return random_.Between(0, 99) < oddity_; }

  uint64_t Number() {
    if (IsOdd())
      return Pick({random_.Bits() >> random_.Between(0, 63),
                   (uint64_t{1} << random_.Between(0, 63)) - random_.Between(0, 1),
                   0 - random_.Between<uint64_t>(1, 64)});
    return Pick<uint64_t>(
        {0, 1, 1, 2, 8, random_.Between(1, 9), 16U * random_.Between(1, 4), 32U * random_.Between(1, 4)});
  }

  DataType AnyType() {
    using enum DataType;
    return random_.Flip() ? Pick({kHalf, kFloat, kInt16, kInt32})
                          : random_.Between<DataType>(0, static_cast<int>(kComplex64));
  }

  Address AnyAddress() {
    const Memory memory =
        IsOdd() ? random_.Between<Memory>(0, Index(Memory::kGlobal)) : memories_[addresses_++ % memories_.size()];
    const uint64_t capacity =
        memory == Memory::kGlobal ? global_.size() : ArchitectureOf(CurrentCore().arch).CapacityOf(memory);
    const uint32_t offset =
        IsOdd() ? Pick({Number(), capacity - 32 * Number()}) : 1024 * random_.Between(0, capacity / 8192);
    return memory == Memory::kGlobal ? Address{global_.data() + offset} : OnChipAddress(memory, offset);
  }

  Random random_;
  std::span<const Memory> memories_;
  std::span<std::byte> global_;
  int oddity_;  ///< The percentage of values that are absurd.
  DataType type_;
  size_t addresses_ = 0;
  Scalar scalar_;
};

}  // namespace belay::test
