// The Tensor API's copies out of L0C.
#include <algorithm>

#include "basic_api/tensor_api/grid.h"
#include "belay/basic_api/cube/fixpipe.h"

namespace belay::detail::te {
namespace {

QuantMode_t ModeOf(DataType dst, DataType src, const StoreOptions& options) {
  const bool scales = options.scale != nullptr || options.scales != nullptr;
  for (const ProductConversion& each : kProductConversions) {
    const bool is_hybrid = each.mode == QF322HIF8_PRE_HYBRID;
    if (each.from != src || each.to != (dst == DataType::kUint8 ? DataType::kInt8 : dst) || each.scales != scales ||
        is_hybrid != options.rounds_hybrid)
      continue;
    return static_cast<QuantMode_t>(options.scales != nullptr ? each.mode - 1 : each.mode);
  }
  Fail(FindingKind::kBadParameter, "the fixpipe cannot make %s from %s %s%s", NameOf(dst), NameOf(src),
       scales ? "with a quantisation parameter" : "without a quantisation parameter",
       options.rounds_hybrid ? " and RoundMode::HYBRID" : "");
}

}  // namespace

void Store(const Matrices& dst, const Matrices& src, const StoreOptions& options) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  Grid to = GridOf("dst", Flattened(dst)), from = GridOf("src", src);
  if (from.is_transposed || from.strip_width != kProductColumns)
    Fail(FindingKind::kBadParameter, "src must be NZ, with fractals of 16 by 16");
  if ((to.is_in_strips() && to.is_transposed) || (IsImage(dst.pattern) && to.matrices != 1))
    Fail(FindingKind::kBadParameter, "dst must be ND, DN, NZ or a whole feature map");
  Intersect(to, from);
  CheckRange("the number of rows", from.lines, 0, UINT16_MAX);
  CheckRange("the number of columns", from.length, 0, UINT16_MAX);

  const ProductLayout layout = ProductLayoutOf(dst.at, !to.is_in_strips(), options.splits_channels);
  ProductStore insn = {dst.at,
                       src.at,
                       dst.type,
                       src.type,
                       static_cast<uint16_t>(from.lines),
                       static_cast<uint16_t>(from.length),
                       static_cast<uint16_t>(from.pitch / kProductColumns),
                       static_cast<uint32_t>(to.pitch),
                       to.is_transposed ? ProductLayout::kColumns : layout,
                       ModeOf(dst.type, src.type, options),
                       options.rectifies,
                       static_cast<UnitFlag>(options.unit_flag)};
  insn.stride_counts_elements = true;
  if (to.is_in_strips() && to.strip_width != insn.strip_columns())
    Fail(FindingKind::kBadParameter, "the fractals of dst are %ld elements wide, and this copy makes them %u",
         to.strip_width, insn.strip_columns());
  CubeRegisters& registers = CurrentCore().cube;
  registers.batch = {};
  if (options.scale != nullptr) registers.scale = *options.scale;
  for (int64_t i = 0; i < from.matrices; ++i) {
    insn.dst = to.MatrixAt(i);
    insn.src = from.MatrixAt(i);
    const Address scales = options.scales != nullptr
                               ? options.scales->at + i * options.scales->pitch * int64_t{sizeof(uint64_t)}
                               : Address{};
    StoreProduct(insn, options.scales != nullptr ? &scales : nullptr, options.target);
  }
}

}  // namespace belay::detail::te
