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

  /// The place of this call's operation in a run of them that starts at `first`.
  template <typename Enum>
  Enum From(belay_vector_op first) const {
    return static_cast<Enum>(call_.op - first);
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

  void Dequantize(bool per_lane, bool to_upper_half) const {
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

// The runs of belay_vector_op follow the descriptors' own enumerations.
static_assert(belay_sub_relu - belay_add == Index(BinaryOp::kSubRelu) &&
              belay_rcp - belay_abs == Index(UnaryOp::kReciprocal));
static_assert(belay_shiftright_round - belay_add_scalar == Index(ScalarOp::kShiftRightRounding));
static_assert(belay_mul_add_relu - belay_fma == Index(MultiplyAddOp::kScaleDstRelu) &&
              belay_ne - belay_lt == Index(Relation::kNotEqual));
static_assert(belay_cast_ro - belay_cast == Index(CastMode::kOdd) &&
              belay_block_min - belay_block_sum == Index(ReduceOp::kMin));

void VectorLowering::Lower() const {
  switch (call_.op) {
    case belay_add ... belay_sub_relu:
      return Binary(From<BinaryOp>(belay_add));
    case belay_add_scalar ... belay_shiftright_round:
      return WithScalar(From<ScalarOp>(belay_add_scalar), scalar());
    case belay_sub_scalar:
      return WithScalar(ScalarOp::kAdd, ScalarOf(-call_.scalar, src_type_));
    case belay_abs ... belay_rcp:
      return Issue(VectorUnary{From<UnaryOp>(belay_abs), src_type_, dst(), src0(), lanes_, registers_.saturation});
    case belay_fma ... belay_mul_add_relu:
      return MultiplyAdd(From<MultiplyAddOp>(belay_fma));
    case belay_duplicate:
      return Issue(VectorFill{FillPattern::kConstant, dst_type_, dst(), scalar(), lanes_});
    case belay_copy:
      return Copy();
    case belay_lt ... belay_ne:
      return CompareToMemory(From<Relation>(belay_lt), src1());
    case belay_lt_scalar ... belay_ne_scalar:
      return CompareToMemory(From<Relation>(belay_lt_scalar), scalar());
    case belay_lt_register ... belay_ne_register:
      CheckRange("repeat", lanes_.repeats, 0, 1);
      return Issue(VectorCompare{
          From<Relation>(belay_lt_register), src_type_, {}, src0(), src1(), lanes_, &registers_.compare_mask});
    case belay_select ... belay_select_advancing:
      return Select();
    case belay_cast ... belay_cast_ro:
      return Issue(VectorConvert{dst_type_, src_type_, From<CastMode>(belay_cast), dst(), src0(), lanes_,
                                 registers_.saturation, registers_.deq_scale});
    case belay_deq_l ... belay_vdeq_h:
      return Dequantize(call_.op >= belay_vdeq_l, call_.op == belay_deq_h || call_.op == belay_vdeq_h);
    case belay_pair_sum:
      return Reduce(ReduceOp::kSum, ReduceScope::kPair);
    case belay_block_sum ... belay_block_min:
      return Reduce(From<ReduceOp>(belay_block_sum), ReduceScope::kBlock);
    case belay_repeat_sum:
      return Reduce(ReduceOp::kSum, ReduceScope::kRepeat);
    case belay_total_sum:
      return Reduce(ReduceOp::kSum, ReduceScope::kTotal);
    case belay_max_value_index ... belay_max_only_index:
      return Reduce(ReduceOp::kMax, ReduceScope::kRepeat, From<ExtremeLayout>(belay_max_value_index));
    case belay_min_value_index ... belay_min_only_index:
      return Reduce(ReduceOp::kMin, ReduceScope::kRepeat, From<ExtremeLayout>(belay_min_value_index));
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
