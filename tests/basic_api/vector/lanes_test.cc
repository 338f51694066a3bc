// Every element-wise call, in every way of naming its lanes, against a model that visits one element at a time.
#include <algorithm>
#include <cmath>
#include <random>

#include "belay/basic_api/vector/binary.h"
#include "belay/basic_api/vector/binary_scalar.h"
#include "belay/basic_api/vector/compound_cast.h"
#include "belay/basic_api/vector/fill.h"
#include "belay/basic_api/vector/mask.h"
#include "belay/basic_api/vector/multiply_add.h"
#include "belay/basic_api/vector/select.h"
#include "belay/basic_api/vector/unary.h"
#include "tests/support/device.h"
#include "tests/support/numbers.h"

namespace belay::test {
namespace {

using namespace AscendC;
using detail::kDataTypeOf;
using detail::MaskArgument;

constexpr uint32_t kOperandBytes = 3072;
constexpr uint8_t kSelectorByte = 0b0110'1001;

enum class Form { kCount, kLaneCount, kBits, kCounterMode, kOutsideMask };

struct Arguments {
  template <typename T>
  LocalTensor<T> Tensor(uint32_t operand) const {
    return {TPosition::VECCALC, in_place && operand == 0 ? kOperandBytes : operand * kOperandBytes, 0};
  }
  UnaryRepeatParams Unary() const { return {block[0], block[1], repeat[0], repeat[1]}; }
  BinaryRepeatParams Binary() const { return {block[0], block[1], block[2], repeat[0], repeat[1], repeat[2]}; }
  MaskArgument Mask() const { return form == Form::kBits ? MaskArgument(bits) : MaskArgument(count); }

  Form form;
  bool in_place;
  uint32_t count;
  uint64_t bits[2];
  uint8_t repeats;
  uint8_t block[3], repeat[3];  ///< The strides of dst, src0 and src1.
};

/// What one lane's result may depend on.
struct Lane {
  Exact old, a, b;
  uint32_t position;
};

struct Call {
  const char* name;
  DataType dst_type, src_type;
  void (*run)(const Arguments&);
  Exact (*model)(const Lane&);
  bool has_is_set_mask;
};

#define UNPACK(...) __VA_ARGS__
// `inputs` and `strides` are lists in parentheses, as are the `types` that come before isSetMask.
#define CALL(Name, Dst, Src, types, inputs, strides, result, has_is_set_mask)                     \
  Call {                                                                                          \
    #Name "<" #Dst ", " #Src ">", kDataTypeOf<Dst>, kDataTypeOf<Src>,                             \
        [](const Arguments& args) {                                                               \
          const auto dst = args.Tensor<Dst>(0);                                                   \
          [[maybe_unused]] const auto a = args.Tensor<Src>(1), b = args.Tensor<Src>(2);           \
          if (args.form == Form::kCount) return Name(dst, UNPACK inputs, args.count);             \
          if (args.form != Form::kOutsideMask)                                                    \
            return Name(dst, UNPACK inputs, args.Mask(), args.repeats, UNPACK strides);           \
          Name<UNPACK types>(dst, UNPACK inputs, MASK_PLACEHOLDER, args.repeats, UNPACK strides); \
        },                                                                                        \
        []([[maybe_unused]] const Lane& x) -> Exact { return result; }, has_is_set_mask           \
  }
#define UNARY(Name, T, result) CALL(Name, T, T, (T, false), (a), (args.Unary()), result, true)
#define BINARY(Name, T, result) CALL(Name, T, T, (T, false), (a, b), (args.Binary()), result, true)
#define MIXED(Name, T, U, result) CALL(Name, T, U, (T, U, false), (a, b), (args.Binary()), result, true)
#define SCALAR(Name, T, result) CALL(Name, T, T, (T, false), (a, T{3}), (args.Unary()), result, true)
#define CAST(T, U, mode, result) CALL(Cast, T, U, (T, U, false), (a, RoundMode::mode), (args.Unary()), result, true)
#define AXPY(T, U, result) CALL(Axpy, T, U, (T, U, false), (a, U{3}), (args.Unary()), result, true)
#define FILL(Name, T, types, result, has) CALL(Name, T, T, types, (T{3}), (args.block[0], args.repeat[0]), result, has)
#define SELECT(T, src1, mode, otherwise)                                                      \
  CALL(Select, T, T, (T), (args.Tensor<uint8_t>(3), a, src1, SELMODE::mode), (args.Binary()), \
       (kSelectorByte >> x.position % 8 & 1) != 0 ? x.a : otherwise, false)

Exact Positive(Exact x) { return x <= 0 ? 0 : x; }
Exact AsHalf(Exact x) { return RoundedAs(DataType::kHalf, x); }
Exact AsFloat(Exact x) { return RoundedAs(DataType::kFloat, x); }
Exact Clamp(Exact x, Exact low, Exact high) { return std::clamp(std::rint(x), low, high); }
int64_t Int(Exact x) { return static_cast<int64_t>(x); }

const std::vector<Call> kCalls = {
    UNARY(Abs, half, std::fabs(x.a)),
    UNARY(Relu, float, Positive(x.a)),
    UNARY(Relu, int32_t, Positive(x.a)),
    UNARY(Not, uint16_t, ~Int(x.a)),
    UNARY(Sqrt, float, std::sqrt(x.a)),
    UNARY(Rsqrt, float, 1 / AsFloat(std::sqrt(x.a))),
    UNARY(Reciprocal, half, 1 / x.a),
    BINARY(Add, float, x.a + x.b),
    BINARY(Add, int16_t, x.a + x.b),
    BINARY(Sub, half, x.a - x.b),
    BINARY(Sub, int32_t, x.a - x.b),
    BINARY(Mul, half, (x.a * x.b)),
    BINARY(Mul, int32_t, (x.a * x.b)),
    BINARY(Div, float, x.a / x.b),
    BINARY(Max, half, std::max(x.a, x.b)),
    BINARY(Min, int16_t, std::min(x.a, x.b)),
    BINARY(And, int16_t, Int(x.a) & Int(x.b)),
    BINARY(Or, uint16_t, Int(x.a) | Int(x.b)),
    BINARY(AddRelu, float, Positive(x.a + x.b)),
    BINARY(SubRelu, int16_t, Positive(RoundedAs(DataType::kInt16, x.a - x.b))),
    BINARY(FusedMulAdd, float, AsFloat(x.a* x.old) + x.b),
    BINARY(MulAddRelu, half, Positive(AsHalf(x.a* x.old) + x.b)),
    MIXED(MulAddDst, half, half, AsHalf(x.a* x.b) + x.old),
    MIXED(MulAddDst, float, half, (x.a * x.b + x.old)),
    MIXED(AddReluCast, half, float, Positive(AsFloat(x.a + x.b))),
    MIXED(AddReluCast, int8_t, int16_t, Clamp(x.a + x.b, 0, 127)),
    MIXED(SubReluCast, int8_t, half, Clamp(AsHalf(x.a - x.b), 0, 127)),
    MIXED(MulCast, uint8_t, half, Clamp(AsHalf(x.a* x.b), 0, 255)),
    MIXED(AddDeqRelu, half, int32_t, Positive(AsFloat(RoundedAs(DataType::kInt32, x.a + x.b)) * -0x1p-16)),
    AXPY(float, float, AsFloat(3 * x.a) + x.old),
    AXPY(float, half, 3 * x.a + x.old),
    SCALAR(Adds, half, x.a + 3),
    SCALAR(Muls, float, x.a * 3),
    SCALAR(Muls, int16_t, x.a * 3),
    SCALAR(Maxs, int32_t, std::max<Exact>(x.a, 3)),
    SCALAR(Mins, float, std::min<Exact>(x.a, 3)),
    SCALAR(LeakyRelu, half, x.a < 0 ? 3 * x.a : x.a),
    SCALAR(ShiftLeft, uint32_t, x.a * 8),
    SCALAR(ShiftRight, int16_t, std::floor(x.a / 8)),
    SCALAR(ShiftRight, uint32_t, std::floor(x.a / 8)),
    CAST(float, half, CAST_NONE, x.a),
    CAST(bfloat16_t, float, CAST_RINT, x.a),
    CAST(half, int8_t, CAST_NONE, x.a),
    CAST(half, int4b_t, CAST_NONE, x.a),
    CAST(int4b_t, half, CAST_RINT, Clamp(x.a, -8, 7)),
    CAST(int64_t, int32_t, CAST_NONE, x.a),
    CAST(int64_t, float, CAST_FLOOR, std::floor(x.a)),
    FILL(Duplicate, half, (half, false), 3, true),
    FILL(Duplicate, uint32_t, (uint32_t, false), 3, true),
    FILL(CreateVecIndex, int16_t, (int16_t), 3 + x.position, false),
    FILL(CreateVecIndex, float, (float), 3 + x.position, false),
    SELECT(half, b, VSEL_TENSOR_TENSOR_MODE, x.b),
    SELECT(float, 3.0F, VSEL_TENSOR_SCALAR_MODE, 3),
};

uint32_t LanesOf(const Call& call) { return 2048 / std::max({16U, BitsOf(call.dst_type), BitsOf(call.src_type)}); }

Arguments DrawArguments(const Call& call, std::mt19937_64& random) {
  const uint32_t lanes = LanesOf(call);
  Arguments args = {static_cast<Form>(random() % (call.has_is_set_mask ? 5 : 4))};
  const bool is_counted = args.form == Form::kCount || args.form == Form::kCounterMode;
  args.count = random() % 4 == 0 ? lanes : random() % (is_counted ? 3 * lanes : lanes);
  args.repeats = random() % 4;
  for (uint64_t& word : args.bits) word = random();
  if (call.dst_type == DataType::kInt4 || call.src_type == DataType::kInt4) {
    args.count &= ~1U;
    for (uint64_t& word : args.bits) word = (word & 0x5555555555555555) * 3;
  }
  const bool is_dense = args.form == Form::kCount || random() % 4 == 0;
  for (int i = 0; i < 3; ++i) {
    args.block[i] = is_dense ? 1 : random() % 3 + (i == 0 ? 1 : 0);
    args.repeat[i] = is_dense ? lanes * BitsOf(i == 0 ? call.dst_type : call.src_type) / 256 : random() % 25;
  }
  args.in_place = is_dense && BitsOf(call.dst_type) <= BitsOf(call.src_type) && random() % 2 == 0;
  return args;
}

Bytes DrawOperand(DataType type, std::mt19937_64& random) {
  Bytes bytes(kOperandBytes);
  std::ranges::generate(bytes, random);
  if (!IsFloat(type)) return bytes;
  std::uniform_real_distribution<double> values(-20, 20);
  for (size_t i = 0; i < kOperandBytes * 8 / BitsOf(type); ++i) SetElement(bytes, type, i, values(random));
  return bytes;
}

Bytes Predict(const Call& call, const Arguments& args, const Bytes (&operands)[3]) {
  const uint32_t lanes = LanesOf(call);
  const bool is_counted = args.form == Form::kCount || args.form == Form::kCounterMode;
  Bytes dst = operands[args.in_place ? 1 : 0];
  for (uint32_t position = 0; position < (is_counted ? args.count : args.repeats * lanes); ++position) {
    const uint32_t lane = position % lanes;
    const bool has_bit = (args.bits[lane / 64] >> lane % 64 & 1) != 0;
    if (!is_counted && !(args.form == Form::kLaneCount ? lane < args.count : has_bit)) continue;
    const auto index = [&](int operand, DataType type) {
      const uint32_t per_block = 256 / BitsOf(type);
      return (position / lanes * args.repeat[operand] + lane / per_block * args.block[operand]) * per_block +
             lane % per_block;
    };
    const Lane inputs = {GetElement(dst, call.dst_type, index(0, call.dst_type)),
                         GetElement(operands[1], call.src_type, index(1, call.src_type)),
                         GetElement(operands[2], call.src_type, index(2, call.src_type)), position};
    SetElement(dst, call.dst_type, index(0, call.dst_type), call.model(inputs));
  }
  return dst;
}

TEST(ElementWiseCalls, MatchAScalarModelUnderRandomMasksAndStrides) {
  std::mt19937_64 random(2201);
  for (const Call& call : kCalls) {
    const Bytes operands[3] = {DrawOperand(call.dst_type, random), DrawOperand(call.src_type, random),
                               DrawOperand(call.src_type, random)};
    for (int trial = 0; trial < 60; ++trial) {
      const Arguments args = DrawArguments(call, random);
      const Bytes expected = Predict(call, args, operands);
      ForEachSimdTarget([&] {
        Bytes actual;
        RunKernel([&] {
          for (uint32_t i = 0; i < 3; ++i) PlaceInUb(i * kOperandBytes, operands[i]);
          PlaceInUb(3 * kOperandBytes, Bytes(64, kSelectorByte));
          SetDeqScale(half{-0x1p-16});
          if (args.form == Form::kCounterMode) SetMaskCount();
          if (args.form == Form::kOutsideMask) SetVectorMask<half>(args.bits[1], args.bits[0]);
          call.run(args);
          actual = ReadOnChip(args.Tensor<uint8_t>(0), kOperandBytes);
          SetMaskNorm();
        });
        for (size_t i = 0; actual != expected && i < kOperandBytes * 8 / BitsOf(call.dst_type); ++i) {
          ASSERT_PRED2(AreIdentical, GetElement(actual, call.dst_type, i), GetElement(expected, call.dst_type, i))
              << call.name << ", trial " << trial << ", form " << static_cast<int>(args.form) << ", element " << i;
        }
      });
      if (HasFailure()) return;
    }
  }
}

}  // namespace
}  // namespace belay::test
