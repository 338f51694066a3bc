#include <algorithm>
#include <cstring>

#include "runtime/execute/map_lanes.h"
#include "runtime/execute/plain_lanes.h"
#include "runtime/isa/access.h"

namespace belay::detail {
namespace {

/// Calls `visit(repeat, first source, second source)` with the elements of each repeat.
template <typename T, class Visit>
void ForEachRepeat(const Lanes& lanes, const Operand& first, const OperandOrScalar& second, Visit visit) {
  RepeatBuffer staged[2];
  if (second.is_scalar) std::fill_n(reinterpret_cast<T*>(staged[1].bytes), lanes.per_repeat, second.scalar.As<T>());
  for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    const auto load = [&](const Operand& operand, RepeatBuffer& buffer) {
      return LoadRepeat({operand, kBitsOf<T>}, repeat, LaneEnd(lanes.MaskOf(repeat)), buffer);
    };
    visit(repeat, reinterpret_cast<const T*>(load(first, staged[0])),
          reinterpret_cast<const T*>(second.is_scalar ? staged[1].bytes : load(second.vector, staged[1])));
  }
}

template <typename T>
void CompareElements(const VectorCompare& insn) {
  // For each relation, whether it holds for less, equal and greater operands, in bits 0 to 2.
  constexpr uint8_t kOutcomes[] = {0b001, 0b100, 0b010, 0b011, 0b110, 0b101};
  const uint8_t outcomes = kOutcomes[Index(insn.relation)];
  const size_t bytes = insn.lanes.per_repeat / 8;
  ForEachRepeat<T>(insn.lanes, insn.lhs, insn.rhs, [&](uint32_t repeat, const T* lhs, const T* rhs) {
    LaneMask result = 0;
    for (uint32_t lane = insn.lanes.per_repeat; lane-- > 0;) {
      const int outcome =
          int{lhs[lane] < rhs[lane]} | int{lhs[lane] == rhs[lane]} << 1 | int{lhs[lane] > rhs[lane]} << 2;
      result = result << 1 | LaneMask{(outcome & outcomes) != 0};
    }
    result &= insn.lanes.MaskOf(repeat);
    if (insn.result_register != nullptr) {
      *insn.result_register = result;
    } else {
      std::memcpy(insn.dst.host + repeat * bytes, &result, bytes);
    }
  });
}

template <typename T>
void SelectElements(const VectorSelect& insn) {
  const Selector& selector = insn.selector;
  const size_t bytes = insn.lanes.per_repeat / 8;
  LaneMask bits = selector.bits;
  ForEachRepeat<T>(insn.lanes, insn.if_set, insn.if_clear, [&](uint32_t repeat, const T* if_set, const T* if_clear) {
    if (selector.kind == Selector::Kind::kAdvancing || (selector.kind == Selector::Kind::kFixed && repeat == 0))
      std::memcpy(&bits, selector.at.host + repeat * bytes, bytes);
    T chosen[kMaxLanes];
    for (uint32_t lane = 0; lane < insn.lanes.per_repeat; ++lane)
      chosen[lane] = ((bits >> lane & 1) != 0) != insn.inverts ? if_set[lane] : if_clear[lane];
    StoreRepeat({insn.dst, kBitsOf<T>}, repeat, insn.lanes.MaskOf(repeat), reinterpret_cast<const std::byte*>(chosen));
  });
}

}  // namespace

void ExecutePlainly(const VectorCompare& insn) {
  if (insn.type == DataType::kDouble) return CompareElements<double>(insn);
  VisitInteger(insn.type, [&]<typename T>(T) { CompareElements<T>(insn); });
}

void ExecutePlainly(const VectorSelect& insn) {
  BitsOf(insn.type) == 8 ? SelectElements<uint8_t>(insn) : SelectElements<uint64_t>(insn);
}

}  // namespace belay::detail
