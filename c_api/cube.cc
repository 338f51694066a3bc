// Lowers the cube's loads, its product and the fixpipe.
#include "belay/machine/cube.h"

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

void belay_fill(belay_memory to, void* dst, uint64_t shape, uint32_t value, uint32_t value_bits) {
  if (!RunsHere(Unit::kCube)) return;
  const auto field = [shape](int index) { return static_cast<uint16_t>(shape >> (16 * index) & INT16_MAX); };
  Issue(MatrixFill{Locate("dst", dst, to), field(0), field(1), field(2), value_bits, value});
}

void belay_multiply(belay_type type, void* dst, const void* lhs, const void* rhs, uint64_t bias, uint16_t m, uint16_t k,
                    uint16_t n, uint8_t unit_flag, bool aligns_k, bool takes_bias, bool starts_from_zero,
                    bool is_sparse) {
  if (!RunsHere(Unit::kCube)) return;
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
                         aligns_k};
  if (is_sparse) insn.positions = SparsePositionsOf(insn.rhs);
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
