#include "belay/isa/vector_compare.h"

#include <algorithm>
#include <cstring>

#include "runtime/isa/access.h"

#include "runtime/execute/plain_lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_compare.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// Gives the repeats of an operand or of a scalar alike.
template <typename T>
class SecondSource {
 public:
  explicit SecondSource(const OperandOrScalar& source) : source_(source) {
    if (source.is_scalar)
      std::fill_n(reinterpret_cast<T*>(buffer_.bytes), kRepeatBytes / sizeof(T), source.scalar.As<T>());
  }

  const std::byte* Load(uint32_t repeat, uint32_t lane_end) {
    return source_.is_scalar ? buffer_.bytes : LoadRepeat({source_.vector, kBitsOf<T>}, repeat, lane_end, buffer_);
  }

 private:
  const OperandOrScalar& source_;
  RepeatBuffer buffer_;
};

template <typename T, class Test>
void CompareWith(const VectorCompare& insn, Test test) {
  constexpr size_t kWords = kRepeatBytes / sizeof(T) / 64;
  const TagFor<T> d;
  RepeatBuffer staged;
  SecondSource<T> second(insn.rhs);
  for (uint32_t repeat = 0; repeat < insn.lanes.repeats; ++repeat) {
    const LaneMask active = insn.lanes.MaskOf(repeat);
    const std::byte* lhs = LoadRepeat({insn.lhs, kBitsOf<T>}, repeat, LaneEnd(active), staged);
    const std::byte* rhs = second.Load(repeat, LaneEnd(active));
    uint64_t words[2] = {};
    for (size_t word = 0; word < kWords; ++word) {
      for (size_t bit = 0; bit < 64; bit += hn::Lanes(d)) {
        const size_t lane = 64 * word + bit;
        uint64_t bits = 0;
        hn::StoreMaskBits(d, test(LoadElements<T>(d, lhs, lane), LoadElements<T>(d, rhs, lane)),
                          reinterpret_cast<uint8_t*>(&bits));
        words[word] |= bits << bit;
      }
    }
    const LaneMask result = JoinMask(words[1], words[0]) & active;
    if (insn.result_register != nullptr) {
      *insn.result_register = result;
    } else {
      std::memcpy(insn.dst.host + repeat * kWords * sizeof(uint64_t), &result, kWords * sizeof(uint64_t));
    }
  }
}

template <typename T>
void CompareOf(const VectorCompare& insn) {
  switch (insn.relation) {
    case Relation::kLess:
      return CompareWith<T>(insn, [](auto a, auto b) { return hn::Lt(a, b); });
    case Relation::kGreater:
      return CompareWith<T>(insn, [](auto a, auto b) { return hn::Gt(a, b); });
    case Relation::kEqual:
      return CompareWith<T>(insn, [](auto a, auto b) { return hn::Eq(a, b); });
    case Relation::kLessOrEqual:
      return CompareWith<T>(insn, [](auto a, auto b) { return hn::Or(hn::Lt(a, b), hn::Eq(a, b)); });
    case Relation::kGreaterOrEqual:
      return CompareWith<T>(insn, [](auto a, auto b) { return hn::Or(hn::Gt(a, b), hn::Eq(a, b)); });
    case Relation::kNotEqual:
      if (insn.nan_is_unequal) return CompareWith<T>(insn, [](auto a, auto b) { return hn::Not(hn::Eq(a, b)); });
      return CompareWith<T>(insn, [](auto a, auto b) { return hn::Or(hn::Lt(a, b), hn::Gt(a, b)); });
  }
}

void Compare(const VectorCompare& insn) {
  if (!kFloatTypes.Contains(insn.type) && insn.type != DataType::kInt32) return ExecutePlainly(insn);
  VisitType<float, Half, BFloat16, int32_t>(insn.type, [&]<typename T>(T) { CompareOf<T>(insn); });
}

template <typename Bits>
void SelectOf(const VectorSelect& insn) {
  constexpr size_t kWords = kRepeatBytes / sizeof(Bits) / 64;
  const TagFor<Bits> d;
  const Selector& selector = insn.selector;
  RepeatBuffer staged, result;
  SecondSource<Bits> second(insn.if_clear);
  uint64_t words[2] = {static_cast<uint64_t>(selector.bits), static_cast<uint64_t>(selector.bits >> 64)};
  for (uint32_t repeat = 0; repeat < insn.lanes.repeats; ++repeat) {
    if (selector.kind == Selector::Kind::kAdvancing || (selector.kind == Selector::Kind::kFixed && repeat == 0)) {
      std::memcpy(words, selector.at.host + repeat * kWords * sizeof(uint64_t), kWords * sizeof(uint64_t));
    }
    const LaneMask active = insn.lanes.MaskOf(repeat);
    const std::byte* if_set = LoadRepeat({insn.if_set, kBitsOf<Bits>}, repeat, LaneEnd(active), staged);
    const std::byte* if_clear = second.Load(repeat, LaneEnd(active));
    for (size_t lane = 0; lane < 64 * kWords; lane += hn::Lanes(d)) {
      const uint64_t bits = (insn.inverts ? ~words[lane / 64] : words[lane / 64]) >> (lane % 64);
      const auto chosen = hn::IfThenElse(hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits)),
                                         LoadElements<Bits>(d, if_set, lane), LoadElements<Bits>(d, if_clear, lane));
      StoreElements<Bits>(d, chosen, result.bytes, lane);
    }
    StoreRepeat({insn.dst, kBitsOf<Bits>}, repeat, active, result.bytes);
  }
}

void Select(const VectorSelect& insn) {
  const uint32_t bits = BitsOf(insn.type);
  if (bits == 16) {
    SelectOf<uint16_t>(insn);
  } else if (bits == 32) {
    SelectOf<uint32_t>(insn);
  } else {
    ExecutePlainly(insn);
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Compare);
void Execute(const VectorCompare& insn) { HWY_DYNAMIC_DISPATCH(Compare)(insn); }

HWY_EXPORT(Select);
void Execute(const VectorSelect& insn) { HWY_DYNAMIC_DISPATCH(Select)(insn); }

void Execute(const CompareMaskMove& insn) {
  if (insn.direction == CompareMaskMove::Direction::kLoad) {
    std::memcpy(insn.compare_register, insn.at.host, sizeof(LaneMask));
  } else {
    std::memcpy(insn.at.host, insn.compare_register, sizeof(LaneMask));
  }
}

}  // namespace belay::detail
#endif
