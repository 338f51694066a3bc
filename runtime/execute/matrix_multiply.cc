// Both operands are first widened to 32-bit words: a float, or two 16-bit integers that are neighbours along k, or four
// bytes where the host can multiply those. The left one becomes plain rows. The right one becomes a panel for each
// strip of dst, with a row of 16 words for each step.
#include "belay/isa/matrix_multiply.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "belay/numeric/conversion.h"
#include "runtime/execute/lookahead.h"
#include "runtime/execute/transpose_tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/matrix_multiply.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

// The host's dot product takes four unsigned bytes and four signed ones in each lane. Highway 1.0 has no such
// operation, and no target that implies it.
#if HWY_TARGET == HWY_AVX3
constexpr bool kMayHaveDotProduct = true;
inline bool HasDotProduct() { return __builtin_cpu_supports("avx512vnni"); }
template <class V>
HWY_INLINE V AddDotProduct(V sum, V unsigned_bytes, V signed_bytes) {
  asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(unsigned_bytes.raw), "v"(signed_bytes.raw));
  return sum;
}
#elif HWY_TARGET == HWY_AVX2
constexpr bool kMayHaveDotProduct = true;
inline bool HasDotProduct() { return __builtin_cpu_supports("avxvnni"); }
template <class V>
HWY_INLINE V AddDotProduct(V sum, V unsigned_bytes, V signed_bytes) {
  asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(unsigned_bytes.raw), "x"(signed_bytes.raw));
  return sum;
}
#else
constexpr bool kMayHaveDotProduct = false;
inline bool HasDotProduct() { return false; }
template <class V>
V AddDotProduct(V sum, V unsigned_bytes, V signed_bytes);
#endif

/// With kTakesDotProducts, 128 is added to each byte of lhs to make it unsigned, and each sum starts from a number that
/// makes up for that.
template <typename T, bool kTakesDotProducts = false>
class Multiplication {
 public:
  /// The bits of T that make a word.
  using Step = hwy::UnsignedFromSize<kTakesDotProducts ? 4 : kBitsOf<T> <= 8 ? kBitsOf<T> / 4 : sizeof(T)>;
  using Word = std::conditional_t<kBitsOf<T> <= 8, int32_t, float>;
  static constexpr size_t kBlockSteps = kBlockBytes / sizeof(Step);

  explicit Multiplication(const MatrixMultiply& insn)
      : insn_(insn),
        steps_(IsSmallFloat(insn.type) ? insn.k : CeilDivide<size_t>(insn.lhs_row_bytes(), sizeof(Step))),
        pitch_(RoundUpTo(steps_, 2 * kBlockSteps)) {}

  size_t scratch_words() const { return (insn_.m + kMostStrips * kProductColumns) * pitch_; }

  void Run(Word* scratch) {
    panels_ = scratch;
    rows_ = Panel(kMostStrips);
    IsSmallFloat(insn_.type) ? DecodeRows() : WidenRows();
    size_t strip = 0;
    if constexpr (kMostStrips == 3) {
      // Two tiles of two strips are faster than one of three and one of one.
      for (; strip + 3 <= insn_.strips() && strip + 4 != insn_.strips(); strip += 3) MultiplyStrips<3>(strip);
      for (; strip + 2 <= insn_.strips(); strip += 2) MultiplyStrips<2>(strip);
    }
    for (; strip < insn_.strips(); ++strip) MultiplyStrips<1>(strip);
  }

 private:
  using D = hn::CappedTag<Word, kProductColumns>;
  using V = hn::Vec<D>;
  static constexpr bool kIsFloat = std::is_same_v<Word, float>;
  static constexpr size_t kLanes = hn::MaxLanes(D());
  static constexpr size_t kRowVectors = kProductColumns / kLanes;
  /// A tile is at least two vectors wide, or it would need a load for every multiplication.
  static constexpr size_t kMostStrips = kRowVectors == 1 ? 3 : 1;
  /// As many rows as leave registers for the operands.
  static constexpr size_t kTileRows = kRowVectors == 1 ? 8 : 6;
  static constexpr Word kZeros[kMostStrips * kProductColumns] = {};

  static constexpr auto kSignBits = static_cast<int32_t>(0x80808080);

  /// The bits of the last word along k that hold elements.
  int32_t LastWordMask() const {
    const uint32_t per_word = kTakesDotProducts ? 4 : 2, unused = (per_word - insn_.k % per_word) % per_word;
    return static_cast<int32_t>(UINT32_MAX >> unused * 32 / per_word);
  }

  Word* Panel(size_t index) const { return panels_ + index * kProductColumns * pitch_; }

  static float Saturate(float x) {
    constexpr float kMax = std::numeric_limits<float>::max();
    return std::isnan(x) ? 0 : std::clamp(x, -kMax, kMax);
  }

  template <class Floats>
  HWY_INLINE Floats RoundedToHf32(Floats x) const {
    const hn::DFromV<Floats> d;
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto bits = hn::BitCast(du, x);
    const int dropped = 23 - insn_.hf32_fraction_bits;
    const auto tie = hn::And(hn::ShiftRightSame(bits, dropped), hn::Set(du, insn_.hf32 == Hf32::kTiesToEven ? 1 : 0));
    const auto rounded =
        hn::And(hn::Add(hn::Add(bits, hn::Set(du, (1U << dropped) / 2 - 1)), tie), hn::Set(du, ~0U << dropped));
    return hn::IfThenElse(hn::IsNaN(x), x, hn::BitCast(d, rounded));
  }

  /// Widens one block.
  HWY_INLINE void Widen(Word* words, const std::byte* block) const {
    if constexpr (kTakesDotProducts) {
      const hn::CappedTag<Word, kBlockSteps> d;
      hn::StoreU(hn::Xor(hn::LoadU(d, reinterpret_cast<const Word*>(block)), hn::Set(d, kSignBits)), d, words);
    } else if constexpr (kIsFloat) {
      const hn::CappedTag<float, kBlockSteps> d;
      for (size_t i = 0; i < kBlockSteps; i += hn::Lanes(d)) {
        const auto values = LoadElements<T>(d, block, i);
        hn::StoreU(std::is_same_v<T, float> && insn_.hf32 != Hf32::kOff ? RoundedToHf32(values) : values, d, words + i);
      }
    } else if constexpr (std::is_same_v<T, int8_t>) {
      const hn::CappedTag<int16_t, kBlockBytes> d;
      for (size_t i = 0; i < kBlockBytes; i += hn::Lanes(d)) {
        const auto bytes = hn::LoadU(hn::Rebind<int8_t, decltype(d)>(), reinterpret_cast<const int8_t*>(block) + i);
        hn::StoreU(hn::PromoteTo(d, bytes), d, reinterpret_cast<int16_t*>(words) + i);
      }
    } else {
      const hn::CappedTag<int32_t, kBlockBytes> d;
      for (size_t i = 0; i < kBlockBytes; i += hn::Lanes(d)) {
        const auto pair =
            hn::PromoteTo(d, hn::LoadU(hn::Rebind<int8_t, decltype(d)>(), reinterpret_cast<const int8_t*>(block) + i));
        const auto low = hn::And(hn::ShiftRight<28>(hn::ShiftLeft<28>(pair)), hn::Set(d, 0xFFFF));
        hn::StoreU(hn::Or(low, hn::ShiftLeft<16>(hn::ShiftRight<4>(pair))), d, words + i);
      }
    }
  }

  HWY_NOINLINE void WidenRows() {
    const size_t block_pitch = insn_.lhs_depth_bytes();
    const size_t band_bytes = insn_.lhs_band_bytes();
    const size_t steps = steps_;
    for (size_t row = 0; row < insn_.m; ++row) {
      const std::byte* block = insn_.lhs.host + row / kFractalRows * band_bytes + row % kFractalRows * kBlockBytes;
      Word* words = rows_ + row * pitch_;
      for (size_t step = 0; step < steps; step += kBlockSteps, block += block_pitch) Widen(words + step, block);
      if constexpr (!kIsFloat) words[steps - 1] &= LastWordMask();
    }
  }

  /// From a row for each column to a row for each step.
  static HWY_INLINE void TransposeFractal(std::byte* by_step, const std::byte* fractal) {
    if constexpr (kRowVectors == 1 && sizeof(Step) > 1) {
      // Each perfect shuffle of the whole fractal moves one bit of an element's row to the low end of its index.
      using Line [[gnu::vector_size(64)]] = Step;
      constexpr size_t kLines = kFractalBytes / sizeof(Line), kHalf = sizeof(Line) / sizeof(Step) / 2;
      Line lines[kLines];
      std::memcpy(lines, fractal, kFractalBytes);
#pragma unroll
      for (size_t round = 1; round < kFractalRows; round *= 2) {
        Line shuffled[kLines];
#pragma unroll
        for (size_t i = 0; i < kLines / 2; ++i) {
          [&]<size_t... kLane>(std::index_sequence<kLane...>) HWY_ATTR __attribute__((always_inline)) {
            const Line a = lines[i], b = lines[i + kLines / 2];
            shuffled[2 * i] = __builtin_shufflevector(a, b, (kLane / 2 + kLane % 2 * 2 * kHalf)...);
            shuffled[2 * i + 1] = __builtin_shufflevector(a, b, (kHalf + kLane / 2 + kLane % 2 * 2 * kHalf)...);
          }(std::make_index_sequence<2 * kHalf>());
        }
        std::memcpy(lines, shuffled, kFractalBytes);
      }
      std::memcpy(by_step, lines, kFractalBytes);
    } else {
      TransposeRows<Step>(kFractalRows, kBlockSteps, RowsFrom(by_step, kFractalRows * sizeof(Step)),
                          RowsFrom(fractal, kBlockBytes));
    }
  }

  /// For each column of a panel, what takes the 128 that has been added to lhs out of its sums again.
  void FindCorrections(Word* corrections, const Word* panel) const {
    const D d;
    for (size_t column = 0; column < kProductColumns; column += kLanes) {
      const auto add = [&](V sum, size_t step, int32_t offsets) HWY_ATTR {
        return AddDotProduct(sum, hn::Set(d, offsets), hn::Load(d, panel + step * kProductColumns + column));
      };
      V even = add(hn::Zero(d), steps_ - 1, kSignBits & LastWordMask()), odd = hn::Zero(d);
      size_t step = 0;
      for (; step + 2 < steps_; step += 2) {
        even = add(even, step, kSignBits);
        odd = add(odd, step + 1, kSignBits);
      }
      if (step + 1 < steps_) odd = add(odd, step, kSignBits);
      hn::StoreU(hn::Neg(hn::Add(even, odd)), d, corrections + column);
    }
  }

  HWY_NOINLINE void WidenPanel(Word* words, size_t strip) const {
    const size_t pitch = insn_.strips() * kFractalBytes;
    const std::byte* fractal = insn_.rhs.host + strip * kFractalBytes;
    for (size_t step = 0; step < steps_; step += kBlockSteps, fractal += pitch) {
      if constexpr (kTakesDotProducts) {
        TransposeFractal(reinterpret_cast<std::byte*>(words + step * kProductColumns), fractal);
      } else {
        alignas(64) std::byte by_step[kFractalBytes];
        TransposeFractal(by_step, fractal);
        for (size_t at = 0; at < kFractalBytes; at += kBlockBytes, words += kBlockSteps) Widen(words, by_step + at);
      }
    }
  }

  /// Decodes a row or a column of small floats into every `kStride`-th word. `scales` may be null.
  template <size_t kStride>
  void DecodeLine(Word* words, DataType type, const uint8_t* block, size_t block_pitch, const uint8_t* scales,
                  size_t scale_pitch) const {
    if constexpr (std::is_same_v<T, float>) {
      const float* values = ValuesOf(type);
      const float* powers = ValuesOf(DataType::kFloat8E8M0);
      const bool is_packed = BitsOf(type) == 4;
      for (size_t group = 0; group * kElementsPerScale < steps_; ++group, words += kElementsPerScale * kStride) {
        const float scale = scales != nullptr ? powers[scales[group / 2 * scale_pitch + group % 2]] : 1;
        const uint8_t* codes =
            is_packed ? block + group / 2 * block_pitch + group % 2 * kBlockBytes / 2 : block + group * block_pitch;
        const size_t count = std::min<size_t>(kElementsPerScale, steps_ - group * kElementsPerScale);
        for (size_t i = 0; i < count; ++i)
          words[i * kStride] = scale * values[is_packed ? codes[i / 2] >> (i % 2 * 4) & 0xF : codes[i]];
      }
    }
  }

  const uint8_t* ScalesOf(Address scales, size_t line) const {
    if (!insn_.is_scaled()) return nullptr;
    return scales.As<uint8_t>() + line / kFractalRows * insn_.scale_band_bytes() + line % kFractalRows * 2;
  }

  HWY_NOINLINE void DecodeRows() {
    for (size_t row = 0; row < insn_.m; ++row) {
      const Address block =
          insn_.lhs + (row / kFractalRows * insn_.lhs_band_bytes() + row % kFractalRows * kBlockBytes);
      DecodeLine<1>(rows_ + row * pitch_, insn_.type, block.As<uint8_t>(), insn_.lhs_depth_bytes(),
                    ScalesOf(insn_.lhs_scales, row), insn_.lhs_is_row() ? 2 : kBlockBytes);
    }
  }

  HWY_NOINLINE void DecodePanel(Word* words, size_t strip) const {
    for (size_t i = 0, column = strip * kProductColumns; i < kProductColumns; ++i, ++column) {
      DecodeLine<kProductColumns>(words + i, insn_.type_of_rhs(), insn_.rhs.As<uint8_t>() + column * kBlockBytes,
                                  insn_.strips() * kFractalBytes, ScalesOf(insn_.rhs_scales, column), kBlockBytes);
    }
  }

  /// Puts the two elements that are kept of every four back in their places, with zeros between.
  void ExpandPanel(Word* words, size_t strip) const {
    auto* panel = reinterpret_cast<int16_t*>(words);
    std::fill_n(words, kProductColumns * pitch_, 0);
    for (size_t kept = 0; kept < insn_.rhs_column_bytes(); ++kept) {
      const size_t first = (kept / kBlockBytes * insn_.strips() + strip) * kFractalBytes + kept % kBlockBytes;
      for (size_t column = 0, at = first; column < kProductColumns; ++column, at += kBlockBytes) {
        const uint8_t positions = insn_.positions.As<uint8_t>()[at / kElementsPerPositionByte];
        // The second of a pair counts from the second element of its group.
        const size_t k =
            kept / 2 * 4 + std::min<size_t>((positions >> (at % kElementsPerPositionByte * 2) & 3) + kept % 2, 3);
        panel[(k / 2 * kProductColumns + column) * 2 + k % 2] += insn_.rhs.As<int8_t>()[at];
      }
    }
  }

  static HWY_INLINE V AddProduct(V sum, V a, V b) {
    const D d;
    if constexpr (kTakesDotProducts) {
      return AddDotProduct(sum, a, b);
    } else if constexpr (!kIsFloat) {
      const hn::Repartition<int16_t, D> pairs;
      V more = hn::Zero(d);
      const V some = hn::ReorderWidenMulAccumulate(d, hn::BitCast(pairs, a), hn::BitCast(pairs, b), hn::Zero(d), more);
      return hn::Add(sum, hn::RearrangeToOddPlusEven(some, more));
    } else if constexpr (HWY_NATIVE_FMA || std::is_same_v<T, Half>) {
      return hn::MulAdd(a, b, sum);  // A product of halves is exact, so it needs no fusing.
    } else {
      float lanes[3][kLanes];
      hn::StoreU(a, d, lanes[0]);
      hn::StoreU(b, d, lanes[1]);
      hn::StoreU(sum, d, lanes[2]);
      for (size_t i = 0; i < kLanes; ++i) lanes[2][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
      return hn::LoadU(d, lanes[2]);
    }
  }

  static HWY_INLINE V AddSaturating(V a, V b) {
    const V sum = hn::Add(a, b);
    // The sum has overflowed if its sign differs from that of both terms.
    const V overflowed = hn::BroadcastSignBit(hn::And(hn::Xor(sum, a), hn::Xor(sum, b)));
    const V limit = hn::Xor(hn::BroadcastSignBit(a), hn::Set(D(), std::numeric_limits<int32_t>::max()));
    return hn::IfVecThenElse(overflowed, limit, sum);
  }

  /// The micro-kernel: kRows rows of kStrips strips stay in registers for all of k. `start` is the row that every sum
  /// starts from, or null if it starts from `product`. Integer products are first added to the row `corrections`.
  template <size_t kRows, size_t kStrips>
  HWY_INLINE void MultiplyTile(Word* product, const Word* rows, const Word* start, const Word* corrections) const {
    constexpr size_t kVectors = kStrips * kRowVectors;
    const D d;
    const size_t pitch = pitch_;
    const size_t strip_words = insn_.strip_bytes() / sizeof(Word);
    const auto sum_at = [=](size_t row, size_t v) {
      return product + v / kRowVectors * strip_words + row * kProductColumns + v % kRowVectors * kLanes;
    };
    const auto addend_at = [=](size_t row, size_t v) { return start != nullptr ? start + v * kLanes : sum_at(row, v); };
    // The integer products of one instruction cannot overflow. They are summed alone, and saturate on joining the
    // addend.
    V sums[kRows][kVectors];
#pragma unroll
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      const size_t row = i / kVectors, v = i % kVectors;
      sums[row][v] = hn::LoadU(d, kIsFloat ? addend_at(row, v) : corrections + v * kLanes);
    }
    const Word* columns = panels_;
#pragma unroll 4
    for (const Word* end = rows + steps_; rows != end; ++rows, columns += kProductColumns) {
#pragma unroll
      for (size_t row = 0; row < kRows; ++row) {
        const V a = hn::Set(d, rows[row * pitch]);
#pragma unroll
        for (size_t v = 0; v < kVectors; ++v) {
          const V b = hn::Load(d, columns + v / kRowVectors * kProductColumns * pitch + v % kRowVectors * kLanes);
          sums[row][v] = AddProduct(sums[row][v], a, b);
        }
      }
    }
#pragma unroll
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      const size_t row = i / kVectors, v = i % kVectors;
      if constexpr (!kIsFloat) sums[row][v] = AddSaturating(sums[row][v], hn::LoadU(d, addend_at(row, v)));
      hn::StoreU(sums[row][v], d, sum_at(row, v));
    }
  }

  Word* ProductOf(size_t strip) const { return (insn_.dst + strip * insn_.strip_bytes()).template As<Word>(); }

  template <size_t kStrips>
  HWY_NOINLINE void MultiplyStrips(size_t first) const {
    alignas(64) Word corrections[kStrips * kProductColumns] = {};
    for (size_t i = 0; i < kStrips; ++i) {
      IsSmallFloat(insn_.type) ? DecodePanel(Panel(i), first + i)
      : insn_.is_sparse()      ? ExpandPanel(Panel(i), first + i)
                               : WidenPanel(Panel(i), first + i);
      if constexpr (kTakesDotProducts) FindCorrections(corrections + i * kProductColumns, Panel(i));
    }
    const Word* start = insn_.addend == Addend::kDestination ? nullptr
                        : insn_.addend == Addend::kBias      ? insn_.bias.As<Word>() + first * kProductColumns
                                                             : kZeros;
    Word* product = ProductOf(first);
    size_t row = 0;
    Lookahead& lookahead = Lookahead::OfThisThread();
    const auto run = [&]<size_t kRows>() HWY_ATTR __attribute__((always_inline)) {
      for (size_t i = 0; i < kStrips; ++i) lookahead.Advance();
      MultiplyTile<kRows, kStrips>(product + row * kProductColumns, rows_ + row * pitch_, start, corrections);
      row += kRows;
    };
    // Two tiles of four rows hide the latency of the additions, and one of two does not.
    while (insn_.m - row >= kTileRows && insn_.m - row != kTileRows + 2) run.template operator()<kTileRows>();
    while (insn_.m - row >= 4) run.template operator()<4>();
    while (row < insn_.m) run.template operator()<1>();
    if constexpr (kIsFloat) {
      for (size_t i = first; insn_.saturates && i < first + kStrips; ++i)
        std::transform(ProductOf(i), ProductOf(i) + insn_.m * kProductColumns, ProductOf(i), Saturate);
    }
  }

  const MatrixMultiply& insn_;
  const size_t steps_;  ///< The words along k.
  const size_t pitch_;  ///< The words between widened rows.
  Word* rows_ = nullptr;
  Word* panels_ = nullptr;
};

template <class Kind>
void MultiplyAs(const MatrixMultiply& insn, std::vector<std::byte>& scratch) {
  Kind multiplication(insn);
  scratch.resize(std::max(scratch.size(), multiplication.scratch_words() * sizeof(float) + HWY_MAX_BYTES));
  const auto start = RoundUpTo<uintptr_t>(reinterpret_cast<uintptr_t>(scratch.data()), HWY_MAX_BYTES);
  multiplication.Run(reinterpret_cast<Kind::Word*>(start));
}

void Multiply(const MatrixMultiply& insn, std::vector<std::byte>& scratch) {
  if (insn.type == DataType::kInt8 && !insn.is_sparse() && HasDotProduct())
    return MultiplyAs<Multiplication<int8_t, kMayHaveDotProduct>>(insn, scratch);
  VisitType<Int4, int8_t, Half, BFloat16, float>(IsSmallFloat(insn.type) ? DataType::kFloat : insn.type,
                                                 [&]<typename T>(T) { MultiplyAs<Multiplication<T>>(insn, scratch); });
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Multiply);

void Execute(const MatrixMultiply& insn) {
  thread_local std::vector<std::byte> scratch;
  if (insn.m != 0 && insn.n != 0 && insn.k != 0) HWY_DYNAMIC_DISPATCH(Multiply)(insn, scratch);
}

}  // namespace belay::detail
#endif
