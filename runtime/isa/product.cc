// The footprints of the two instructions that touch L0C.
#include "belay/chip/ordering.h"
#include "belay/isa/fixpipe.h"
#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

void RequireUnitFlag(UnitFlag flag) {
  if (flag != UnitFlag::kOff && flag != UnitFlag::kKeep && flag != UnitFlag::kFlip) {
    Raise(FindingKind::kBadParameter, "unitFlag is {}, and must be 0, 2 or 3", static_cast<int>(flag));
  }
}

/// An operand as lines along k: the rows of the left matrix, or the columns of the right.
struct Lines {
  uint64_t count, bytes;
  uint64_t band_pitch;   ///< Between groups of 16 lines.
  uint64_t depth_pitch;  ///< Between fractals along k.
};

/// Leaves out the padding of the fractals at the edges, which the product ignores.
void AddLines(const char* name, Address start, uint32_t bits, const Lines& lines, Footprint& footprint) {
  const Axis bands = {lines.count / kFractalRows, lines.band_pitch};
  const Axis depth = {lines.bytes / kBlockBytes, lines.depth_pitch};
  const Axis all_rows = {kFractalRows, kBlockBytes};
  const Axis last_rows = {lines.count % kFractalRows, kBlockBytes};
  const Address last_band = start + bands.count * bands.pitch;
  const uint64_t last_depth = depth.count * depth.pitch;
  footprint.Add(name, AccessMode::kRead, start, bits, {kFractalBytes, depth, bands});
  footprint.Add(name, AccessMode::kRead, start + last_depth, bits, {lines.bytes % kBlockBytes, all_rows, bands});
  footprint.Add(name, AccessMode::kRead, last_band, bits, {kBlockBytes, last_rows, depth});
  footprint.Add(name, AccessMode::kRead, last_band + last_depth, bits, {lines.bytes % kBlockBytes, last_rows});
}

void AddProduct(const MatrixMultiply& insn, Footprint& footprint) {
  const auto add = [&](AccessMode mode, uint64_t start, const Strided& shape) {
    Access& access = footprint.Add("dst", mode, insn.dst + start, 32, shape);
    access.unit_flag = insn.unit_flag;
    access.alignment = start == 0 ? kFractalRows * kProductRowBytes : 1;
  };
  const AccessMode mode = insn.addend == Addend::kDestination ? AccessMode::kUpdate : AccessMode::kWrite;
  const Axis whole_strips = {insn.n / kProductColumns, insn.strip_bytes()};
  const Axis rows = {insn.m, kProductRowBytes};
  const uint64_t used_bytes = uint64_t{insn.m} * kProductRowBytes;
  const uint64_t last_strip = whole_strips.count * whole_strips.pitch;
  const uint64_t last_bytes = insn.n % kProductColumns * sizeof(float);
  add(mode, 0, {used_bytes, whole_strips});
  add(mode, last_strip, {last_bytes, rows});
  if (last_bytes != 0) add(AccessMode::kClobber, last_strip + last_bytes, {kProductRowBytes - last_bytes, rows});
  add(AccessMode::kClobber, used_bytes, {insn.strip_bytes() - used_bytes, {insn.strips(), insn.strip_bytes()}});
}

void RequireConversion(const ProductStore& insn, Arch arch) {
  const DataType to = insn.dst_type == DataType::kUint8 ? DataType::kInt8 : insn.dst_type;
  std::string needed;
  for (const ProductConversion& each : kProductConversions) {
    const bool is_absent = ArchitectureOf(arch).has_extended_fixpipe ? each.is_dropped : each.is_extended;
    if (each.from != insn.src_type || each.to != to || is_absent) continue;
    if (each.is_dropped && insn.slope_kind != Slope::kNone)
      Raise(FindingKind::kBadParameter, "{} takes no slope for negative products", each.name);
    if (each.mode == insn.mode || (each.scales && each.mode == insn.mode + 1)) return;
    needed += fmt::format("{}{}", needed.empty() ? "" : " or ", each.name);
    if (each.scales) needed += fmt::format(" or V{}", each.name);
  }
  if (needed.empty()) {
    Raise(FindingKind::kBadParameter, "the fixpipe of {} cannot make {} from {}", ArchitectureOf(arch).name,
          NameOf(insn.dst_type), NameOf(insn.src_type));
  }
  Raise(FindingKind::kBadParameter, "quantPre must be {} to make {} from {}", needed, NameOf(insn.dst_type),
        NameOf(insn.src_type));
}

/// Leaves out the padding of the last band, as for the operands.
void AddScales(const char* name, Address scales, uint64_t lines, const MatrixMultiply& insn, Footprint& footprint) {
  const uint64_t band_bytes = insn.scale_band_bytes(), whole_bytes = lines / kFractalRows * band_bytes;
  footprint.Add(name, AccessMode::kRead, scales, 8, {whole_bytes});
  footprint.Add(name, AccessMode::kRead, scales + whole_bytes, 8,
                {lines % kFractalRows * 2, {band_bytes / kBlockBytes, kBlockBytes}});
}

void AddScales(const MatrixMultiply& insn, Footprint& footprint) {
  if (insn.lhs_is_row()) {
    footprint.Add("the scales of fm", AccessMode::kRead, insn.lhs_scales, 8,
                  {CeilDivide<uint64_t>(insn.k, kElementsPerScale)});
  } else {
    AddScales("the scales of fm", insn.lhs_scales, insn.m, insn, footprint);
  }
  AddScales("the scales of filter", insn.rhs_scales, insn.n, insn, footprint);
}

}  // namespace

void Describe(const MatrixMultiply& insn, Footprint& footprint) {
  footprint.RequireType(insn.is_scaled() ? kScaledMatrixTypes : kMatrixTypes, insn.type);
  if (insn.is_sparse() && insn.lhs_is_nz) Raise(FindingKind::kBadParameter, "dav-3510 has no sparse product");
  footprint.pipe = Pipe::kCube;
  footprint.flow = Flow::kOpaque;
  RequireMemory("dst", insn.dst, Memory::kL0C);
  RequireMemory("fm", insn.lhs, Memory::kL0A);
  RequireMemory("filter", insn.rhs, Memory::kL0B);
  RequireRange("m", insn.m, 0, 4095);
  RequireRange("n", insn.n, 0, 4095);
  RequireRange("k", insn.k, 0, 4095);
  RequireUnitFlag(insn.unit_flag);
  if (insn.m == 0 || insn.n == 0 || insn.k == 0) return;
  footprint.needs_cube_barrier = NeedsCubeBarrier(insn.m, insn.n);

  const bool is_float = insn.type == DataType::kFloat && insn.hf32 == Hf32::kOff;
  footprint.work = {
      is_float ? Effort::kFloatProduct : Effort::kProduct,
      CeilDivide<uint64_t>(insn.m, kFractalRows) * insn.strips() * CeilDivide(insn.rhs_column_bytes(), kBlockBytes)};

  const uint32_t bits = BitsOf(insn.type);
  if (insn.lhs_is_row()) {
    footprint.Add("fm", AccessMode::kRead, insn.lhs, bits, {insn.lhs_row_bytes()});
  } else {
    AddLines("fm", insn.lhs, bits, {insn.m, insn.lhs_row_bytes(), insn.lhs_band_bytes(), insn.lhs_depth_bytes()},
             footprint);
  }
  const uint64_t rhs_pitch = uint64_t{insn.strips()} * kFractalBytes;
  AddLines("filter", insn.rhs, bits, {insn.n, insn.rhs_column_bytes(), kFractalBytes, rhs_pitch}, footprint);
  if (insn.is_sparse()) {
    footprint.Add("the index matrix", AccessMode::kRead, insn.positions, 8,
                  {CeilDivide(insn.rhs_column_bytes(), kBlockBytes) * rhs_pitch / kElementsPerPositionByte});
  }
  if (insn.is_scaled()) AddScales(insn, footprint);
  if (insn.addend == Addend::kBias) {
    RequireMemory("bias", insn.bias, Memory::kBias);
    footprint.Add("bias", AccessMode::kRead, insn.bias, 32, {insn.n * sizeof(float)});
  }
  AddProduct(insn, footprint);
}

void Describe(const ProductStore& insn, Footprint& footprint) {
  footprint.pipe = Pipe::kFixpipe;
  footprint.flow = Flow::kOpaque;
  RequireMemory("src", insn.src, Memory::kL0C);
  if (insn.dst.memory == Memory::kUb) footprint.RequireFeature(&Architecture::couples_cores, "path from L0C to UB");
  if (insn.dst.memory != Memory::kGlobal && insn.dst.memory != Memory::kUb) RequireMemory("dst", insn.dst, Memory::kL1);
  if (insn.slope_kind != Slope::kNone && insn.dst_type == DataType::kInt32)
    Raise(FindingKind::kBadParameter, "a leaky ReLU cannot make int32_t");
  RequireConversion(insn, footprint.arch());
  RequireUnitFlag(insn.unit_flag);
  RequireRange("nSize", insn.columns, 0, 4095);
  if (insn.layout == ProductLayout::kSplitStrips && insn.dst_type != DataType::kFloat) {
    Raise(FindingKind::kBadParameter, "channel split needs a float dst, and this one is {}", NameOf(insn.dst_type));
  }
  if (insn.is_atomic()) footprint.RequireType(kAtomicTypes, insn.atomic.type);
  if (insn.is_atomic() && BitsOf(insn.atomic.type) > BitsOf(insn.dst_type)) {
    Raise(FindingKind::kBadParameter, "dst holds {}, and atomic stores are set for {}", NameOf(insn.dst_type),
          NameOf(insn.atomic.type));
  }
  if (insn.rows == 0 || insn.columns == 0 || insn.matrices() == 0) return;

  const uint64_t columns = insn.stored_columns();
  const Axis src_matrices = {insn.matrices(), insn.src_matrix_pitch()};
  const Axis src_rows = {insn.rows, insn.src_row_pitch()};
  const Axis src_strips = {columns / kProductColumns, insn.src_pitch()};
  footprint.Add("src", AccessMode::kRead, insn.src, 32, {kProductRowBytes, src_rows, src_strips, src_matrices})
      .unit_flag = insn.unit_flag;
  footprint
      .Add("src", AccessMode::kRead, insn.src + src_strips.count * src_strips.pitch, 32,
           {columns % kProductColumns * sizeof(float), src_rows, src_matrices})
      .unit_flag = insn.unit_flag;
  if (ScalesEachColumn(insn.mode)) {
    footprint.Add("the scale tensor", AccessMode::kRead, insn.scales, 64, {columns * sizeof(uint64_t)});
  }

  if (insn.slope_kind == Slope::kEachColumn)
    footprint.Add("the ReLU tensor", AccessMode::kRead, insn.slopes, 32, {columns * sizeof(float)});

  const AccessMode mode = insn.is_atomic() ? AccessMode::kAtomic : AccessMode::kWrite;
  const uint64_t bytes = insn.dst_bytes();
  if (!insn.is_in_strips()) {
    const auto [along, lines] = insn.layout == ProductLayout::kRows ? std::array<uint64_t, 2>{columns, insn.rows}
                                                                    : std::array<uint64_t, 2>{insn.rows, columns};
    footprint.Add("dst", mode, insn.dst, 8 * bytes,
                  {along * bytes, {lines, insn.dst_pitch()}, {insn.matrices(), insn.batch.dst_stride * bytes}});
    return;
  }
  const uint64_t width = insn.strip_columns();
  const Axis dst_strips = {columns / width, insn.dst_pitch()};
  footprint.Add("dst", mode, insn.dst, 8 * bytes, {insn.rows * width * bytes, dst_strips});
  footprint.Add("dst", mode, insn.dst + dst_strips.count * dst_strips.pitch, 8 * bytes,
                {insn.rows * (columns % width) * bytes});
}

void Describe(const ClearUnitFlags& /*insn*/, Footprint& footprint) {
  footprint.pipe = Pipe::kFixpipe;
  footprint.clears_unit_flags = true;
}

}  // namespace belay::detail
