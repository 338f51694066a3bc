// Lowers the cube's loads, its product and the fixpipe.
#include "belay/core/cube.h"

#include "belay/c_api/dav3510/detail/library.h"
#include "belay/isa/image_load.h"
#include "c_api/operands.h"

using namespace belay::detail;

void belay_load_fractals(belay_type type, belay_memory to, void* dst, belay_memory from, const void* src,
                         uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap, bool transposes,
                         bool descends, uint16_t fractal_gap) {
  if (!RunsHere(Unit::kCube)) return;
  Issue(FractalLoad{Locate("dst", dst, to),
                    Locate("src", src, from),
                    BitsOf(TypeOf(type)),
                    {first, repeats, src_stride, dst_gap, descends, fractal_gap},
                    transposes});
}

void belay_load_sparse(void* dst, const void* src, const void* positions, uint16_t first, uint8_t fractals) {
  if (!RunsHere(Unit::kCube)) return;
  const Address matrix = Locate("dst", dst, BELAY_L0B);
  Issue(SparseLoad{matrix, Locate("src", src, BELAY_L1), SparsePositionsOf(matrix),
                   Locate("index", positions, BELAY_L1), first, fractals});
}

void belay_load_image(belay_type type, belay_memory to, void* dst, const void* src, uint16_t columns, uint16_t rows,
                      uint16_t first_column, uint16_t first_row, uint8_t stride_w, uint8_t stride_h, uint16_t filter_w,
                      uint16_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool transposes, bool right_map,
                      uint16_t channels) {
  if (!RunsHere(Unit::kCube)) return;
  IssueWithRegisters({Locate("dst", dst, to),
                      Locate("src", src, BELAY_L1),
                      BitsOf(TypeOf(type)),
                      channels,
                      {first_row, first_column, rows, columns},
                      {filter_h, filter_w},
                      {stride_h, stride_w},
                      {dilation_h, dilation_w},
                      transposes},
                     right_map);
}

void belay_preprocess_image(belay_type type, void* dst, const uint16_t crop[9]) {
  if (!RunsHere(Unit::kCube)) return;
  Issue(ImageLoad{Locate("dst", dst, BELAY_L1),
                  TypeOf(type),
                  {crop[0], crop[1], crop[2], crop[3], crop[4], crop[5], crop[6], crop[7], crop[8]},
                  CurrentCore().cube.image_source});
}

void belay_fill(belay_memory to, void* dst, uint64_t shape, uint32_t value, uint32_t value_bits) {
  if (!RunsHere(Unit::kCube)) return;
  const auto field = [shape](int index) { return static_cast<uint16_t>(shape >> (16 * index) & INT16_MAX); };
  Issue(MatrixFill{Locate("dst", dst, to), field(0), field(1), field(2), value_bits, value});
}

namespace {

MatrixMultiply ProductOf(belay_type type, void* dst, const void* lhs, const void* rhs, uint64_t bias, uint16_t m,
                         uint16_t k, uint16_t n, uint8_t unit_flag, bool layout_flag, bool takes_bias,
                         bool starts_from_zero) {
  const bool flag_aligns_k = !CurrentCore().chip().can_disable_gemv;
  MatrixMultiply insn = {TypeOf(type),
                         Locate("c", dst, BELAY_L0C),
                         Locate("a", lhs, BELAY_L0A),
                         Locate("b", rhs, BELAY_L0B),
                         m,
                         n,
                         k,
                         AddendOf(starts_from_zero, takes_bias),
                         OnChipAddress(Memory::kBias, static_cast<uint32_t>(bias)),
                         static_cast<UnitFlag>(unit_flag),
                         flag_aligns_k && layout_flag};
  insn.takes_row = flag_aligns_k || !layout_flag;
  return insn;
}

}  // namespace

void belay_multiply(belay_type type, void* dst, const void* lhs, const void* rhs, uint64_t bias, uint16_t m, uint16_t k,
                    uint16_t n, uint8_t unit_flag, bool aligns_k, bool takes_bias, bool starts_from_zero,
                    bool is_sparse) {
  if (!RunsHere(Unit::kCube)) return;
  MatrixMultiply insn =
      ProductOf(type, dst, lhs, rhs, bias, m, k, n, unit_flag, aligns_k, takes_bias, starts_from_zero);
  if (is_sparse) insn.positions = SparsePositionsOf(insn.rhs);
  IssueWithRegisters(insn);
}

void belay_multiply_small_floats(belay_type lhs_type, belay_type rhs_type, bool is_scaled, void* dst, const void* lhs,
                                 const void* rhs, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
                                 bool disables_gemv, bool takes_bias, bool starts_from_zero) {
  if (!RunsHere(Unit::kCube)) return;
  MatrixMultiply insn =
      ProductOf(lhs_type, dst, lhs, rhs, 0, m, k, n, unit_flag, disables_gemv, takes_bias, starts_from_zero);
  insn.rhs_type = TypeOf(rhs_type);
  if (is_scaled) TakeScales(insn);
  IssueWithRegisters(insn);
}

void belay_store_product(belay_type dst_type, belay_memory to, void* dst, belay_type src_type, const void* src,
                         uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride, uint8_t unit_flag,
                         uint64_t mode, uint8_t relu, bool splits, bool row_major) {
  if (!RunsHere(Unit::kCube)) return;
  CheckRange("relu_pre", relu, 0, 1);
  CheckRange("quant_pre", static_cast<int64_t>(mode), 0, QS322BF16_PRE);
  const Address out = Locate("dst", dst, to);
  IssueWithRegisters(ProductStore{out, Locate("src", src, BELAY_L0C), TypeOf(dst_type), TypeOf(src_type), rows, columns,
                                  src_stride, dst_stride, ProductLayoutOf(out, row_major, splits),
                                  static_cast<QuantMode_t>(mode), relu != 0, static_cast<UnitFlag>(unit_flag)});
}

void belay_load_rectangle(belay_type type, belay_memory to, void* dst, belay_memory from, const void* src,
                          belay_rectangle shape, bool transposes, uint8_t cache_mode) {
  if (!RunsHere(Unit::kCube)) return;
  Address source = Locate("src", src, from);
  source.bypasses_l2 = BypassesL2(cache_mode);
  Issue(RectangleLoad{
      Locate("dst", dst, to),
      source,
      BitsOf(TypeOf(type)),
      {shape.inner_start, shape.outer_start, shape.inner_count, shape.outer_count, shape.src_stride, shape.dst_stride},
      transposes});
}

void belay_load_scales(belay_memory operand, uint64_t dst, const void* src, belay_rectangle shape) {
  if (!RunsHere(Unit::kCube)) return;
  const auto offset = static_cast<uint32_t>(dst * kOperandBytesPerScale);
  Issue(ScaleLoad{ScalesOf(OnChipAddress(static_cast<Memory>(operand), offset)),
                  Locate("src", src, BELAY_L1),
                  {shape.inner_start, shape.outer_start, shape.inner_count, shape.outer_count, shape.src_stride,
                   shape.dst_stride}});
}

void belay_transpose_fractals(belay_type type, void* dst, const void* src, uint16_t first, uint8_t repeats,
                              uint16_t src_stride, uint16_t dst_gap, uint16_t dst_fractal_gap,
                              uint16_t src_fractal_gap) {
  if (!RunsHere(Unit::kCube)) return;
  Issue(FractalLoad{Locate("dst", dst, BELAY_L0B),
                    Locate("src", src, BELAY_L1),
                    BitsOf(TypeOf(type)),
                    {first, repeats, src_stride, dst_gap, false, dst_fractal_gap, src_fractal_gap, true},
                    true});
}

void belay_run_fixpipe(const belay_fixpipe_call* call) {
  if (!RunsHere(Unit::kCube)) return;
  constexpr uint8_t kPlainRelu = 1, kLeakyRelu = 2;
  CheckRange("relu_pre", call->relu, 0, kLeakyRelu);
  CheckRange("dual_dst_ctl", call->halves, 0, 2);
  CheckRange("quant_pre", static_cast<int64_t>(call->mode), 0, QS322BF16_PRE);
  belay_require_zero("clip_relu_pre, and each parameter of the stages after quantisation,", call->later_stages);
  if (call->row_major && call->column_major)
    Fail(FindingKind::kBadParameter, "nz2nd_en and nz2dn_en exclude each other");
  Address out = call->to == BELAY_UB ? LocateOnPeer(call->dst, BELAY_UB) : Locate("dst", call->dst, call->to);
  out.bypasses_l2 = BypassesL2(call->cache_mode);
  const auto mode = static_cast<QuantMode_t>(call->mode);
  const ProductLayout layout = ProductLayoutOf(out, call->row_major || call->column_major, call->splits);
  ProductStore insn = {out,
                       Locate("src", call->src, BELAY_L0C),
                       TypeOf(call->dst_type),
                       TypeOf(call->src_type),
                       call->rows,
                       call->columns,
                       call->src_stride,
                       call->dst_stride,
                       call->column_major ? ProductLayout::kColumns : layout,
                       mode,
                       call->relu == kPlainRelu,
                       static_cast<UnitFlag>(call->unit_flag)};
  insn.stride_counts_elements = true;
  if (call->relu == kLeakyRelu) insn.slope_kind = Slope::kScalar;
  IssueWithRegisters(insn, static_cast<UbTarget>(call->halves != 0 ? call->halves + 1 : int{call->sub_block}));
}
