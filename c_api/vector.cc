// Lowers the instructions that belay_vector_op names.
#include "belay/isa/copy.h"
#include "belay/isa/vector_compare.h"
#include "belay/isa/vector_convert.h"
#include "belay/isa/vector_fill.h"
#include "belay/isa/vector_multiply_add.h"
#include "belay/isa/vector_permute.h"
#include "belay/isa/vector_reduce.h"
#include "belay/isa/vector_unary.h"
#include "c_api/operands.h"

namespace belay::detail {
namespace {

Scalar ScalarOf(double value, DataType type) {
  if (type == DataType::kHalf) return Scalar::Of(static_cast<Half>(value));
  if (type == DataType::kBFloat16) return Scalar::Of(static_cast<BFloat16>(static_cast<float>(value)));
  if (type == DataType::kFloat) return Scalar::Of(static_cast<float>(value));
  const auto bits = static_cast<uint64_t>(RoundToInteger(value, RangeOf(DataType::kInt64), Rounding::kTruncate));
  return {bits & static_cast<uint64_t>(FirstLanes(BitsOf(type)))};
}

class VectorLowering {
 public:
  /// Without `strides` the operands are dense.
  VectorLowering(const belay_vector_call& call, uint32_t repeats, const belay_strides* strides)
      : call_(call),
        strides_(strides),
        repeats_(repeats),
        dst_type_(TypeOf(call.dst_type)),
        src_type_(TypeOf(call.src_type)),
        lanes_(registers_.ActiveLanes(repeats, LanesPerRepeat(std::max(BitsOf(dst_type_), BitsOf(src_type_))))) {}

  void Lower() const;

 private:
  Operand OperandAt(size_t index, const char* name, const void* pointer, DataType type) const {
    if (strides_ == nullptr) return Operand::Dense(Locate(name, pointer), BitsOf(type), lanes_.per_repeat);
    return {Locate(name, pointer), strides_->block[index], strides_->repeat[index]};
  }

  Operand dst() const { return OperandAt(0, "dst", call_.dst, dst_type_); }
  Operand src0() const { return OperandAt(1, "src0", call_.src0, src_type_); }
  Operand src1() const { return OperandAt(2, "src1", call_.src1, src_type_); }
  Scalar scalar() const { return ScalarOf(call_.scalar, src_type_); }

  void Unary(UnaryOp op) const { Issue(VectorUnary{op, src_type_, dst(), src0(), lanes_, registers_.saturation}); }

  void Convert(CastMode mode) const {
    Issue(
        VectorConvert{dst_type_, src_type_, mode, dst(), src0(), lanes_, registers_.saturation, registers_.deq_scale});
  }

  void Binary(BinaryOp op) const {
    if (dst_type_ == src_type_)
      return Issue(VectorBinary{op, src_type_, dst(), src0(), src1(), lanes_, registers_.saturation});
    if (op != BinaryOp::kMul && op != BinaryOp::kAddRelu && op != BinaryOp::kSubRelu) {
      Fail(FindingKind::kBadParameter, "dst holds %s and the sources hold %s", NameOf(dst_type_), NameOf(src_type_));
    }
    const NarrowingOp narrowing = op == BinaryOp::kMul       ? NarrowingOp::kMul
                                  : op == BinaryOp::kAddRelu ? NarrowingOp::kAddRelu
                                                             : NarrowingOp::kSubRelu;
    Issue(VectorBinaryConvert{narrowing, dst_type_, src_type_, dst(), src0(), src1(), lanes_, registers_.saturation});
  }

  void WithScalar(ScalarOp op, Scalar value) const {
    Issue(VectorScalar{op, src_type_, dst(), src0(), value, lanes_, registers_.saturation});
  }

  void MultiplyAdd(MultiplyAddOp op) const {
    const bool scales = op == MultiplyAddOp::kAddScaled;
    Issue(VectorMultiplyAdd{op, dst_type_, src_type_, dst(), src0(), scales ? Operand{} : src1(),
                            scales ? scalar() : Scalar{}, lanes_, registers_.saturation});
  }

  void Copy() const {
    const uint32_t bits = BitsOf(src_type_);
    if (strides_ == nullptr || !registers_.counter_mode) return Issue(VectorCopy{bits, dst(), src0(), lanes_});
    for (uint32_t i = 0; i < repeats_; ++i)
      Issue(VectorCopy{bits, LongRepeat(dst(), i), LongRepeat(src0(), i), lanes_});
  }

  void CompareToMemory(Relation relation, const OperandOrScalar& rhs) const {
    const Lanes all = registers_.counter_mode ? lanes_ : Lanes::Masked(~LaneMask{0}, repeats_, lanes_.per_repeat);
    Issue(VectorCompare{relation, src_type_, dst().at, src0(), rhs, all});
  }

  void CompareToRegister(Relation relation) const {
    CheckRange("repeat", lanes_.repeats, 0, 1);
    Issue(VectorCompare{relation, src_type_, {}, src0(), src1(), lanes_, &registers_.compare_mask});
  }

  void Select() const {
    const auto low_word = static_cast<uint64_t>(registers_.compare_mask);
    if (call_.op == belay_select_scalar) {
      return Issue(
          VectorSelect{src_type_, dst(), {Selector::Kind::kAdvancing, src1().at}, src0(), Scalar{low_word}, lanes_});
    }
    Selector selector = {Selector::Kind::kRegister, {}, registers_.compare_mask};
    if (call_.op == belay_select_advancing)
      selector = {Selector::Kind::kAdvancing, OnChipAddress(Memory::kUb, static_cast<uint32_t>(low_word))};
    Issue(VectorSelect{src_type_, dst(), selector, src0(), src1(), lanes_});
  }

  void Dequantize() const {
    const bool per_lane = IsAmong(call_.op, belay_vdeq_l, belay_vdeq_h);
    const bool to_upper_half = IsAmong(call_.op, belay_deq_h, belay_vdeq_h);
    constexpr uint64_t kBlockNumberBits = 0x3FFF;
    const uint64_t word = registers_.deq_scale;
    Issue(VectorDequantize{strides_ != nullptr ? dst() : Operand{dst().at}, src0(), lanes_, to_upper_half, per_lane,
                           word, OnChipAddress(Memory::kUb, (word & kBlockNumberBits) * kBlockBytes)});
  }

  void Reduce(ReduceOp op, ReduceScope scope, ExtremeLayout layout = {}) const {
    Issue(VectorReduce{op, scope, src_type_, dst().at, strides_ != nullptr ? strides_->repeat[0] : uint16_t{1}, src0(),
                       lanes_, &registers_.results, registers_.saturation.floats, layout});
  }

  VectorRegisters& registers_ = CurrentCore().vector;
  const belay_vector_call& call_;
  const belay_strides* strides_;
  uint32_t repeats_;
  DataType dst_type_, src_type_;
  Lanes lanes_;
};

void VectorLowering::Lower() const {
  switch (call_.op) {
    case belay_add:
      return Binary(BinaryOp::kAdd);
    case belay_sub:
      return Binary(BinaryOp::kSub);
    case belay_mul:
      return Binary(BinaryOp::kMul);
    case belay_div:
      return Binary(BinaryOp::kDiv);
    case belay_max:
      return Binary(BinaryOp::kMax);
    case belay_min:
      return Binary(BinaryOp::kMin);
    case belay_and:
      return Binary(BinaryOp::kAnd);
    case belay_or:
      return Binary(BinaryOp::kOr);
    case belay_add_relu:
      return Binary(BinaryOp::kAddRelu);
    case belay_sub_relu:
      return Binary(BinaryOp::kSubRelu);
    case belay_add_scalar:
      return WithScalar(ScalarOp::kAdd, scalar());
    case belay_mul_scalar:
      return WithScalar(ScalarOp::kMul, scalar());
    case belay_max_scalar:
      return WithScalar(ScalarOp::kMax, scalar());
    case belay_min_scalar:
      return WithScalar(ScalarOp::kMin, scalar());
    case belay_leakyrelu:
      return WithScalar(ScalarOp::kLeakyRelu, scalar());
    case belay_shiftleft:
      return WithScalar(ScalarOp::kShiftLeft, scalar());
    case belay_shiftright:
      return WithScalar(ScalarOp::kShiftRight, scalar());
    case belay_shiftright_round:
      return WithScalar(ScalarOp::kShiftRightRounding, scalar());
    case belay_sub_scalar:
      return WithScalar(ScalarOp::kAdd, ScalarOf(-call_.scalar, src_type_));
    case belay_abs:
      return Unary(UnaryOp::kAbs);
    case belay_relu:
      return Unary(UnaryOp::kRelu);
    case belay_not:
      return Unary(UnaryOp::kNot);
    case belay_exp:
      return Unary(UnaryOp::kExp);
    case belay_log:
      return Unary(UnaryOp::kLn);
    case belay_sqrt:
      return Unary(UnaryOp::kSqrt);
    case belay_rsqrt:
      return Unary(UnaryOp::kRsqrt);
    case belay_rcp:
      return Unary(UnaryOp::kReciprocal);
    case belay_fma:
      return MultiplyAdd(MultiplyAddOp::kAddProduct);
    case belay_axpy:
      return MultiplyAdd(MultiplyAddOp::kAddScaled);
    case belay_mul_add:
      return MultiplyAdd(MultiplyAddOp::kScaleDst);
    case belay_mul_add_relu:
      return MultiplyAdd(MultiplyAddOp::kScaleDstRelu);
    case belay_duplicate:
      return Issue(VectorFill{FillPattern::kConstant, dst_type_, dst(), scalar(), lanes_});
    case belay_copy:
      return Copy();
    case belay_lt:
      return CompareToMemory(Relation::kLess, src1());
    case belay_gt:
      return CompareToMemory(Relation::kGreater, src1());
    case belay_eq:
      return CompareToMemory(Relation::kEqual, src1());
    case belay_le:
      return CompareToMemory(Relation::kLessOrEqual, src1());
    case belay_ge:
      return CompareToMemory(Relation::kGreaterOrEqual, src1());
    case belay_ne:
      return CompareToMemory(Relation::kNotEqual, src1());
    case belay_lt_scalar:
      return CompareToMemory(Relation::kLess, scalar());
    case belay_gt_scalar:
      return CompareToMemory(Relation::kGreater, scalar());
    case belay_eq_scalar:
      return CompareToMemory(Relation::kEqual, scalar());
    case belay_le_scalar:
      return CompareToMemory(Relation::kLessOrEqual, scalar());
    case belay_ge_scalar:
      return CompareToMemory(Relation::kGreaterOrEqual, scalar());
    case belay_ne_scalar:
      return CompareToMemory(Relation::kNotEqual, scalar());
    case belay_lt_register:
      return CompareToRegister(Relation::kLess);
    case belay_gt_register:
      return CompareToRegister(Relation::kGreater);
    case belay_eq_register:
      return CompareToRegister(Relation::kEqual);
    case belay_le_register:
      return CompareToRegister(Relation::kLessOrEqual);
    case belay_ge_register:
      return CompareToRegister(Relation::kGreaterOrEqual);
    case belay_ne_register:
      return CompareToRegister(Relation::kNotEqual);
    case belay_select:
    case belay_select_scalar:
    case belay_select_advancing:
      return Select();
    case belay_cast:
      return Convert(CastMode::kNone);
    case belay_cast_rn:
      return Convert(CastMode::kRint);
    case belay_cast_rd:
      return Convert(CastMode::kFloor);
    case belay_cast_ru:
      return Convert(CastMode::kCeil);
    case belay_cast_rna:
      return Convert(CastMode::kRound);
    case belay_cast_rz:
      return Convert(CastMode::kTrunc);
    case belay_cast_ro:
      return Convert(CastMode::kOdd);
    case belay_deq_l:
    case belay_deq_h:
    case belay_vdeq_l:
    case belay_vdeq_h:
      return Dequantize();
    case belay_pair_sum:
      return Reduce(ReduceOp::kSum, ReduceScope::kPair);
    case belay_block_sum:
      return Reduce(ReduceOp::kSum, ReduceScope::kBlock);
    case belay_block_max:
      return Reduce(ReduceOp::kMax, ReduceScope::kBlock);
    case belay_block_min:
      return Reduce(ReduceOp::kMin, ReduceScope::kBlock);
    case belay_repeat_sum:
      return Reduce(ReduceOp::kSum, ReduceScope::kRepeat);
    case belay_total_sum:
      return Reduce(ReduceOp::kSum, ReduceScope::kTotal);
    case belay_max_value_index:
      return Reduce(ReduceOp::kMax, ReduceScope::kRepeat, ExtremeLayout::kValueIndex);
    case belay_max_index_value:
      return Reduce(ReduceOp::kMax, ReduceScope::kRepeat, ExtremeLayout::kIndexValue);
    case belay_max_only_value:
      return Reduce(ReduceOp::kMax, ReduceScope::kRepeat, ExtremeLayout::kValue);
    case belay_max_only_index:
      return Reduce(ReduceOp::kMax, ReduceScope::kRepeat, ExtremeLayout::kIndex);
    case belay_min_value_index:
      return Reduce(ReduceOp::kMin, ReduceScope::kRepeat, ExtremeLayout::kValueIndex);
    case belay_min_index_value:
      return Reduce(ReduceOp::kMin, ReduceScope::kRepeat, ExtremeLayout::kIndexValue);
    case belay_min_only_value:
      return Reduce(ReduceOp::kMin, ReduceScope::kRepeat, ExtremeLayout::kValue);
    case belay_min_only_index:
      return Reduce(ReduceOp::kMin, ReduceScope::kRepeat, ExtremeLayout::kIndex);
    case belay_gather:
      return Issue(
          VectorGather{BitsOf(dst_type_), dst(), src0().at, Locate("src_offset", call_.src1), lanes_, WholeUb()});
  }
}

}  // namespace
}  // namespace belay::detail

using namespace belay::detail;

void belay_vector_count(const belay_vector_call* call, uint32_t count) {
  if (!RunsHere(Unit::kVector)) return;
  VectorRegisters& registers = CurrentCore().vector;
  registers.mask = count;
  registers.counter_mode = true;
  VectorLowering(*call, 1, nullptr).Lower();
  registers.counter_mode = false;
}

void belay_vector_repeat(const belay_vector_call* call, uint8_t repeats, const belay_strides* strides) {
  if (RunsHere(Unit::kVector)) VectorLowering(*call, repeats, strides).Lower();
}

void belay_move_compare_mask(const void* at, bool to_register) {
  if (!RunsHere(Unit::kVector)) return;
  using Direction = CompareMaskMove::Direction;
  Issue(CompareMaskMove{to_register ? Direction::kLoad : Direction::kStore, Locate("the mask", at),
                        &CurrentCore().vector.compare_mask});
}

uint64_t belay_deq_word(float scale, int16_t offset, bool is_signed) {
  return DequantParameters{scale, offset, is_signed}.Pack();
}

void belay_store_deq_table(uint64_t* table, const float* scales, const int16_t* offsets, const bool* signs) {
  if (!RunsHere(Unit::kVector)) return;
  const Address start = Locate("tmp", table);
  for (uint32_t i = 0; i < VectorDequantize::kBlockLanes; ++i) {
    ScalarElement<uint64_t>(ScalarAccess::Kind::kStore, start + i * sizeof(uint64_t)) =
        belay_deq_word(scales[i], offsets[i], signs[i]);
  }
  CurrentCore().vector.deq_scale = (start.host - WholeUb().host) / kBlockBytes;
}
