#include <cmath>

#include "belay/basic_api/dav3510/reg/former_names.h"
#include "belay/basic_api/vector/saturation.h"
#include "tests/support/numbers.h"
#include "tests/support/registers.h"

namespace belay::test {
namespace {

using namespace AscendC::Reg;
using AscendC::CMPMODE;
using Integer = __int128;

/// One call on one register type. A scalar is element 0 of b.
struct Call {
  DataType type;
  size_t registers;
  void (*run)(void* dst, void* a, void* b, const void* scalar, MaskReg& mask);

  size_t width() const { return BitsOf(type) / 8; }
  size_t lanes() const { return registers * BELAY_REG_BYTES / width(); }
};

template <typename Register, typename Body>
Call CallOf() {
  return {detail::kDataTypeOf<typename Register::ActualT>, Register::REG_NUM,
          [](void* dst, void* a, void* b, const void* scalar, MaskReg& mask) {
            Body()(*static_cast<Register*>(dst), *static_cast<Register*>(a), *static_cast<Register*>(b),
                   *static_cast<const typename Register::ActualT*>(scalar), mask);
          }};
}

template <typename... Registers>
struct Types {
  template <typename Body>
  std::vector<Call> operator()(Body /*body*/) const {
    return {CallOf<Registers, Body>()...};
  }
};

template <typename... T>
using Single = Types<RegTensor<T>...>;
template <typename... T>
using WithLongs = Types<RegTensor<T>..., RegTensor<int64_t>, RegTensor<uint64_t>, Pair<int64_t>, Pair<uint64_t>>;

const WithLongs<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t> kIntegers;
const WithLongs<int16_t, uint16_t, int32_t, uint32_t> kWideIntegers;
const Types<RegTensor<int8_t>, RegTensor<int16_t>, RegTensor<int32_t>, Pair<int64_t>> kSigned;
const Single<half, float> kFloats;
const Single<half, bfloat16_t, float> kAllFloats;

#define BODY(...) \
  [](auto& d, [[maybe_unused]] auto& a, [[maybe_unused]] auto& b, [[maybe_unused]] auto s, MaskReg& m) { __VA_ARGS__; }
#define MODEL(...)                                                              \
  []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto d, \
     [[maybe_unused]] int bits) -> decltype(a) { return __VA_ARGS__; }

enum Traits { kPlain = 0, kScalar = 1, kMerges = 2, kWithinOneUlp = 4, kSmallB = 8 };

template <typename Number>
struct Row {
  const char* name;
  std::vector<Call> calls;
  Number (*model)(Number a, Number b, Number dst, int bits);
  int traits = kPlain;
};

struct Operands {
  Bytes dst, a, b;
  MaskReg mask;
};

Bytes ResultOf(const Call& call, Operands operands) {
  alignas(RegTensor<uint8_t>) uint8_t registers[3][2 * BELAY_REG_BYTES];
  const auto place = [&](size_t i) {
    return PlaceInRegisters(i / call.width(), i % call.width(), call.width(), call.registers);
  };
  for (size_t i = 0; i < operands.dst.size(); ++i)
    registers[0][place(i)] = operands.dst[i], registers[1][place(i)] = operands.a[i],
    registers[2][place(i)] = operands.b[i];
  call.run(registers[0], registers[1], registers[2], operands.b.data(), operands.mask);
  for (size_t i = 0; i < operands.dst.size(); ++i) operands.dst[i] = registers[0][place(i)];
  return operands.dst;
}

Integer IntegerAt(const Bytes& bytes, const Call& call, size_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * call.width()], call.width());
  const int unused = 64 - BitsOf(call.type);
  return detail::IsUnsigned(call.type) ? Integer{bits} : Integer{static_cast<int64_t>(bits << unused) >> unused};
}

Bytes RandomIntegers(Random& random, const Call& call, bool are_small) {
  Bytes bytes(call.lanes() * call.width());
  const uint64_t top = uint64_t{1} << (BitsOf(call.type) - 1);
  for (size_t i = 0; i < call.lanes(); ++i) {
    const uint64_t choices[] = {random.Bits(), random.Bits(), random.Between<uint64_t>(-3, 3), top, top - 1};
    const uint64_t value =
        are_small ? random.Between<uint64_t>(0, BitsOf(call.type) + 2) : choices[random.Between(0, 4)];
    std::memcpy(&bytes[i * call.width()], &value, call.width());
  }
  return bytes;
}

Integer ShiftedLeft(Integer a, Integer by, int bits) {
  return by >= bits ? 0 : static_cast<Integer>(static_cast<unsigned __int128>(a) << by);
}

Integer Wrapped(Integer a, Integer b) { return static_cast<Integer>(static_cast<unsigned __int128>(a) * b); }

TEST(RegisterIntegers, MatchExactArithmeticUnderAnyMask) {
  const Types<RegTensor<uint8_t>, RegTensor<uint16_t>, RegTensor<uint32_t>, Pair<uint64_t>> unsigned_types;
  const Row<Integer> rows[] = {
      {"Add", kIntegers(BODY(Add(d, a, b, m))), MODEL(a + b)},
      {"Sub", kIntegers(BODY(Sub(d, a, b, m))), MODEL(a - b)},
      {"Mul", kWideIntegers(BODY(Mul(d, a, b, m))), MODEL(Wrapped(a, b))},
      {"Div", kWideIntegers(BODY(Div(d, a, b, m))), MODEL(b == 0 ? -1 : a / b)},
      {"Max", kIntegers(BODY(Max(d, a, b, m))), MODEL(std::max(a, b))},
      {"Min", kIntegers(BODY(Min<DefaultType, MaskMergeMode::MERGING>(d, a, b, m))), MODEL(std::min(a, b)), kMerges},
      {"And", kIntegers(BODY(And(d, a, b, m))), MODEL(a & b)},
      {"Or", kIntegers(BODY(Or(d, a, b, m))), MODEL(a | b)},
      {"Xor", kIntegers(BODY(Xor(d, a, b, m))), MODEL(a ^ b)},
      {"Not", kIntegers(BODY(Not(d, a, m))), MODEL(~a)},
      {"Abs", kSigned(BODY(Abs(d, a, m))), MODEL(a < 0 ? -a : a)},
      {"Neg", kSigned(BODY(Neg(d, a, m))), MODEL(-a)},
      {"Relu", kSigned(BODY(Relu(d, a, m))), MODEL(a < 0 ? 0 : a)},
      {"AbsSub", kSigned(BODY(FusedAbsSub(d, a, b, m))), MODEL(a < b ? b - a : a - b)},
      {"MulAddDst", kWideIntegers(BODY(Mula(d, a, b, m))), MODEL(Wrapped(a, b) + d)},
      {"Adds", kIntegers(BODY(Adds(d, a, s, m))), MODEL(a + b), kScalar},
      {"Muls", kWideIntegers(BODY(Muls(d, a, s, m))), MODEL(Wrapped(a, b)), kScalar},
      {"Maxs", kIntegers(BODY(Maxs(d, a, s, m))), MODEL(std::max(a, b)), kScalar},
      {"Mins", kIntegers(BODY(Mins(d, a, s, m))), MODEL(std::min(a, b)), kScalar},
      {"ShiftLeft", unsigned_types(BODY(ShiftLeft(d, a, b, m))), MODEL(ShiftedLeft(a, b, bits)), kSmallB},
      {"ShiftLefts", kSigned(BODY(ShiftLefts(d, a, s, m))), MODEL(ShiftedLeft(a, b, bits)), kSmallB | kScalar},
      {"ShiftRight", kIntegers(BODY(ShiftRight(d, a, b, m))), MODEL(a >> b), kSmallB},
      {"ShiftRights", kIntegers(BODY(ShiftRights(d, a, s, m))), MODEL(a >> b), kSmallB | kScalar},
      {"negative shift", unsigned_types(BODY(ShiftLefts(d, a, -int(s), m))), MODEL(a >> b), kSmallB | kScalar},
      {"Move", kIntegers(BODY(Copy(d, a, m))), MODEL(a), kMerges},
      {"Duplicate", kIntegers(BODY(Duplicate(d, s, m))), MODEL(b), kScalar},
      {"Duplicate of a lane", kIntegers(BODY(Duplicate(d, b, m))), MODEL(b), kScalar},
      {"Select", kIntegers(BODY(Select(d, a, d, m))), MODEL(a), kMerges},
      {"in place", kIntegers(BODY(Sub(d, d, a, m))), MODEL(d - a)},
  };
  RunVectorFunction([&] {
    Random random(1);
    for (const Row<Integer>& row : rows) {
      for (const Call& call : row.calls) {
        for (const MaskReg mask : {kEveryBit, RandomMask(random), RandomMask(random)}) {
          const Operands in = {RandomIntegers(random, call, false), RandomIntegers(random, call, false),
                               RandomIntegers(random, call, (row.traits & kSmallB) != 0), mask};
          Bytes expected = in.dst;
          for (size_t i = 0; i < call.lanes(); ++i) {
            Integer value = IntegerAt(in.dst, call, i);
            if (BitOf(mask, i * call.width() / call.registers)) {
              value = row.model(IntegerAt(in.a, call, i), IntegerAt(in.b, call, row.traits & kScalar ? 0 : i), value,
                                BitsOf(call.type));
            } else if ((row.traits & kMerges) == 0) {
              value = 0;
            }
            std::memcpy(&expected[i * call.width()], &value, call.width());
          }
          ASSERT_EQ(ResultOf(call, in), expected) << row.name << " of " << call.registers << " " << NameOf(call.type);
        }
      }
    }
  });
}

Bytes RandomFloats(Random& random, const Call& call) {
  std::vector<Exact> values(call.lanes());
  for (Exact& value : values) {
    const Exact specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 2.5, -3.5};
    value =
        random.Between(0, 7) == 0 ? specials[random.Between(0, 6)] : random.Between<int>(-8'000'000, 8'000'000) / 1e6L;
    if (value != 0 && std::fabs(value) < 0.01) value = 1;
  }
  return Encode(call.type, values);
}

Exact Greater(Exact a, Exact b) {
  return std::isnan(a) || std::isnan(b) ? NAN : a == b ? (std::signbit(a) ? b : a) : std::max(a, b);
}

TEST(RegisterFloats, AreRoundedOnceFromTheExactResult) {
  using enum AscendC::RoundMode;
  const Row<Exact> rows[] = {
      {"Add", kAllFloats(BODY(Add(d, a, b, m))), MODEL(a + b)},
      {"Sub", kAllFloats(BODY(Sub(d, a, b, m))), MODEL(a - b)},
      {"Mul", kAllFloats(BODY(Mul(d, a, b, m))), MODEL(a * b)},
      {"Div", kFloats(BODY(Div(d, a, b, m))), MODEL(a / b)},
      {"Max", kAllFloats(BODY(Max(d, a, b, m))), MODEL(Greater(a, b))},
      {"Min", kAllFloats(BODY(Min(d, a, b, m))), MODEL(-Greater(-a, -b))},
      {"Abs", kFloats(BODY(Abs(d, a, m))), MODEL(std::fabs(a))},
      {"Neg", kFloats(BODY(Neg(d, a, m))), MODEL(-a)},
      {"Relu", kFloats(BODY(Relu(d, a, m))), MODEL(a <= 0 ? 0 : a)},
      {"Prelu", kFloats(BODY(Prelu(d, a, b, m))), MODEL(a > 0 ? a : a * b)},
      {"AbsSub", kFloats(BODY(AbsSub(d, a, b, m))), MODEL(std::fabs(a - b))},
      {"MulAddDst", kAllFloats(BODY(MulAddDst(d, a, b, m))), MODEL(a * b + d)},
      {"MulDstAdd", kAllFloats(BODY(FusedMulDstAdd(d, a, b, m))), MODEL(d * a + b)},
      {"Adds", kAllFloats(BODY(Adds(d, a, s, m))), MODEL(a + b), kScalar},
      {"Muls", kFloats(BODY(Muls(d, a, s, m))), MODEL(a * b), kScalar},
      {"Maxs", kAllFloats(BODY(Maxs(d, a, s, m))), MODEL(Greater(a, b)), kScalar},
      {"Mins", kAllFloats(BODY(Mins(d, a, s, m))), MODEL(-Greater(-a, -b)), kScalar},
      {"LeakyRelu", kFloats(BODY(LeakyRelu(d, a, s, m))), MODEL(a > 0 ? a : a * b), kScalar},
      {"Axpy", kFloats(BODY(Axpy(d, a, s, m))), MODEL(a * b + d), kScalar},
      {"Sqrt", kFloats(BODY(Sqrt(d, a, m))), MODEL(std::sqrt(a))},
      {"Exp", kFloats(BODY(Exp(d, a, m))), MODEL(std::exp(a)), kWithinOneUlp},
      {"Ln", kFloats(BODY(Ln(d, a, m))), MODEL(std::log(a)), kWithinOneUlp},
      {"Log", kFloats(BODY(Log(d, a, m))), MODEL(std::log(a)), kWithinOneUlp},
      {"Log2", kFloats(BODY(Log2(d, a, m))), MODEL(std::log2(a)), kWithinOneUlp},
      {"Log10", kFloats(BODY(Log10(d, a, m))), MODEL(std::log10(a)), kWithinOneUlp},
      {"ExpSub", Single<float>()(BODY(ExpSub(d, a, b, m))), MODEL(std::exp(Exact{float(a - b)})), kWithinOneUlp},
      {"rint", kAllFloats(BODY(Truncate<DefaultType, CAST_RINT>(d, a, m))), MODEL(std::nearbyint(a))},
      {"round", kAllFloats(BODY(Truncate<DefaultType, CAST_ROUND>(d, a, m))), MODEL(std::round(a))},
      {"floor", kAllFloats(BODY(Truncate<DefaultType, CAST_FLOOR>(d, a, m))), MODEL(std::floor(a))},
      {"ceil", kAllFloats(BODY(Truncate<DefaultType, CAST_CEIL>(d, a, m))), MODEL(std::ceil(a))},
      {"trunc", kAllFloats(BODY(Truncate<DefaultType, CAST_TRUNC>(d, a, m))), MODEL(std::trunc(a))},
  };
  RunVectorFunction([&] {
    Random random(2);
    for (const Row<Exact>& row : rows) {
      for (const Call& call : row.calls) {
        for (const MaskReg mask : {kEveryBit, kEveryBit, RandomMask(random), RandomMask(random)}) {
          const Operands in = {RandomFloats(random, call), RandomFloats(random, call), RandomFloats(random, call),
                               mask};
          const Bytes out = ResultOf(call, in);
          for (size_t i = 0; i < call.lanes(); ++i) {
            const Exact a = GetElement(in.a, call.type, i),
                        b = GetElement(in.b, call.type, row.traits & kScalar ? 0 : i);
            const Exact exact =
                BitOf(mask, i * call.width()) ? row.model(a, b, GetElement(in.dst, call.type, i), 0) : 0;
            const Exact got = GetElement(out, call.type, i),
                        ulp = std::exp2(std::logb(exact) - (call.width() == 2 ? 10 : 23));
            ASSERT_TRUE(AreIdentical(got, RoundedAs(call.type, exact)) ||
                        (row.traits & kWithinOneUlp && std::fabs(got - exact) <= ulp))
                << row.name << " of " << NameOf(call.type) << " " << a << ", " << b << " gives " << got << ", not "
                << exact;
          }
        }
      }
    }
  });
}

TEST(RegisterComparisons, SetTheFirstBitOfEachActiveLaneThatHolds) {
  const Types<RegTensor<int8_t>, RegTensor<uint16_t>, RegTensor<half>, RegTensor<bfloat16_t>, RegTensor<int32_t>,
              RegTensor<float>, RegTensor<int64_t>, Pair<int64_t>>
      types;
#define COMPARISON(mode, op)                                                                                    \
  {#mode, types(BODY(Compare<DefaultType, CMPMODE::mode>((MaskReg&)d, a, b, m))), MODEL(a op b)}, {             \
    #mode, types(BODY(CompareScalar<DefaultType, CMPMODE::mode>((MaskReg&)d, a, s, m))), MODEL(a op b), kScalar \
  }
  const Row<Exact> rows[] = {COMPARISON(LT, <),  COMPARISON(GT, >),  COMPARISON(EQ, ==),
                             COMPARISON(LE, <=), COMPARISON(GE, >=), COMPARISON(NE, !=)};
  RunVectorFunction([&] {
    Random random(3);
    for (const Row<Exact>& row : rows) {
      for (const Call& call : row.calls) {
        const auto values = [&] {
          std::vector<Exact> few = random.Values<Exact>(call.lanes(), -2, 2);
          if (detail::IsFloat(call.type)) few[random.Between(1, 9)] = NAN;
          return Encode(call.type, few);
        };
        const Operands in = {values(), values(), values(), RandomMask(random)};
        const Bytes out = ResultOf(call, in);
        for (size_t bit = 0, step = call.width() / call.registers; bit < 256; ++bit) {
          const size_t lane = bit / step, byte = bit / 8 / step * call.width() + bit / 8 % step;
          const bool holds = row.model(GetElement(in.a, call.type, lane),
                                       GetElement(in.b, call.type, row.traits & kScalar ? 0 : lane), 0, 0) != 0;
          ASSERT_EQ(out[byte] >> bit % 8 & 1, bit % step == 0 && BitOf(in.mask, bit) && holds)
              << row.name << " " << NameOf(call.type);
        }
      }
    }
  });
}

// The values are those of the vendor's tables.
TEST(RegisterFloats, FlushSubnormalsUnlessTheirModeKeepsThem) {
  static constexpr ExpSpecificMode kExp = {MaskMergeMode::ZEROING, AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
  static constexpr DivSpecificMode kDiv = {MaskMergeMode::ZEROING, true, AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
  static constexpr SqrtSpecificMode kSqrt = {MaskMergeMode::ZEROING, true};
  RunVectorFunction([] {
    MaskReg all = kEveryBit;
    RegTensor<float> d, x = Holding<RegTensor<float>>({-103.2789306640625F, 1, 1.0965174496326337e-38F});
    RegTensor<float> y = Holding<RegTensor<float>>({1, -5.01923249665106e-39F});
    const auto bits = [&](size_t lane) { return std::bit_cast<uint32_t>(ValuesIn(d)[lane]); };
    EXPECT_EQ((Exp(d, x, all), bits(0)), 0U);
    EXPECT_EQ((Exp<float, &kExp>(d, x, all), bits(0)), 1U);
    EXPECT_EQ((Div(d, x, y, all), bits(1)), 0xFF800000);
    EXPECT_EQ((Div<float, &kDiv>(d, x, y, all), bits(1)), 0xFF15E301);
    EXPECT_EQ((Sqrt(d, x, all), bits(2)), 0U);
    EXPECT_EQ((Sqrt<float, &kSqrt>(d, x, all), bits(2)), 0x1FF7402BU);
  });
}

TEST(RegisterArithmetic, SaturatesWhenTheControlRegisterSaysSo) {
  RunVectorFunction([] {
    detail::CurrentCore().vector.saturation = {.floats = true, .integers = true};
    MaskReg all = kEveryBit;
    auto halves = Holding<RegTensor<half>>({60000, -60000, half(NAN)});
    auto bytes = Holding<RegTensor<int8_t>>({100, -100, 3});
    Add(halves, halves, halves, all);
    Add(bytes, bytes, bytes, all);
    EXPECT_TRUE(ValuesIn(halves) == ValuesIn(Holding<RegTensor<half>>({65504, -65504, 0})));
    EXPECT_EQ(ValuesIn(bytes), ValuesIn(Holding<RegTensor<int8_t>>({127, -128, 6})));
  });
}

TEST(RegisterCarries, ChainIntoSixtyFourBitArithmetic) {
  RunVectorFunction([] {
    Random random(4);
    const auto x = Tabulate<uint64_t>(64, [&](size_t) { return random.Bits(); }),
               y = Tabulate<uint64_t>(64, [&](size_t) { return random.Bits(); });
    Pair<uint64_t> a = Holding<Pair<uint64_t>>(x), b = Holding<Pair<uint64_t>>(y), d;
    const auto word = [](Pair<uint64_t>& pair, int i) -> RegTensor<uint32_t>& {
      return (RegTensor<uint32_t>&)pair.reg[i];
    };
    MaskReg all = kEveryBit, carry;
    Add(carry, word(d, 0), word(a, 0), word(b, 0), all);
    AddC(carry, word(d, 1), word(a, 1), word(b, 1), carry, all);
    EXPECT_EQ(ValuesIn(d), Tabulate<uint64_t>(64, [&](size_t i) { return x[i] + y[i]; }));
    SubCarryOut(carry, word(d, 0), word(a, 0), word(b, 0), all);
    SubCarryOuts(carry, word(d, 1), word(a, 1), word(b, 1), carry, all);
    EXPECT_EQ(ValuesIn(d), Tabulate<uint64_t>(64, [&](size_t i) { return x[i] - y[i]; }));
    EXPECT_EQ(carry, MaskWhere([&](size_t bit) { return bit % 4 == 0 && x[bit / 4] >= y[bit / 4]; }));
    Mull(word(a, 0), word(a, 1), word(a, 0), word(b, 0), all);
    EXPECT_EQ(ValuesIn(a), Tabulate<uint64_t>(64, [&](size_t i) { return (x[i] & UINT32_MAX) * (y[i] & UINT32_MAX); }));
  });
}

template <typename Register>
void CheckComplex() {
  using C = typename Register::ActualT;
  using Part = typename C::EleType;
  MaskReg all = kEveryBit;
  const size_t last = kLanes<Register> - 1;
  Register a = Holding<Register>(std::vector<C>(last + 1, C(3, 4))),
           b = Holding<Register>(std::vector<C>(last + 1, C(1, -2))), d;
  EXPECT_TRUE((Add(d, a, b, all), ValuesIn(d)[last] == C(4, 2)));
  EXPECT_TRUE((Sub(d, a, b, all), ValuesIn(d)[last] == C(2, 6)));
  EXPECT_TRUE((Mul(d, a, b, all), ValuesIn(d)[last] == C(11, -2)));
  EXPECT_TRUE((Div(d, a, b, all), ValuesIn(d)[last] == C(-1, 2)));
  EXPECT_TRUE((Muls(d, a, C(0, 1), all), ValuesIn(d)[last] == C(-4, 3)));
  EXPECT_TRUE((Duplicate(d, C(7, 8)), Adds(d, d, C(1, 1), all), ValuesIn(d)[last] == C(8, 9)));
  RegTensor<Part> moduli;
  Abs(moduli, a, all);
  EXPECT_TRUE(ValuesIn(moduli) == Tabulate<Part>(kLanes<RegTensor<Part>>, [&](size_t i) { return i <= last ? 5 : 0; }));
}

TEST(RegisterComplexNumbers, ComputeInEitherLayout) {
  RunVectorFunction([] {
    CheckComplex<RegTensor<complex32>>();
    CheckComplex<Pair<complex32>>();
    CheckComplex<RegTensor<complex64>>();
    CheckComplex<Pair<complex64>>();
  });
}

}  // namespace
}  // namespace belay::test
