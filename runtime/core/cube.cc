#include "belay/core/cube.h"

namespace belay::detail {

void IssueToUb(ProductStore insn, UbTarget target) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  const Address dst = insn.dst;
  insn.dst = AddressOnPeer(dst, target == UbTarget::kSecond ? 1 : 0);
  if (target == UbTarget::kFirst || target == UbTarget::kSecond) return Issue(insn);

  const bool splits_rows = target == UbTarget::kHalfOfRowsEach;
  uint16_t& halved = splits_rows ? insn.rows : insn.columns;
  const uint32_t multiple = splits_rows ? 2 : 2 * kProductColumns;
  if (halved % multiple != 0) {
    Fail(FindingKind::kBadParameter, "%s is %u, and must be a multiple of %u to go to two vector cores",
         splits_rows ? "mSize" : "nSize", halved, multiple);
  }
  if (insn.layout == ProductLayout::kColumns || ScalesEachColumn(insn.mode))
    Fail(FindingKind::kBadParameter, "a store to two vector cores is neither column-major nor scaled by columns");
  halved /= 2;
  Issue(insn);
  insn.dst = AddressOnPeer(dst, 1);
  insn.src = insn.src + (splits_rows ? halved * insn.src_row_pitch() : halved / kProductColumns * insn.src_pitch());
  Issue(insn);
}

}  // namespace belay::detail
