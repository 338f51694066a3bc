#include "adv_api/matmul/tiling_rules.h"

#include "belay/core/report.h"

namespace belay::detail::gemm {
namespace {

void RemarkOnSteps(const ProductKind& kind, const CubeTiling& tiling, const Plan& plan) {
  const bool is_mdl = kind.config.doMultiDataLoad || kind.config.doSpecialMDL;
  const bool loads_a = !plan.a.traits.in_l1, loads_b = !plan.b.traits.in_l1;
  const struct {
    const char* name;
    int32_t value;
    bool is_used;
  } fields[] = {{"stepM", tiling.stepM, is_mdl && loads_a},   {"stepN", tiling.stepN, is_mdl && loads_b},
                {"stepKa", tiling.stepKa, is_mdl && loads_a}, {"stepKb", tiling.stepKb, is_mdl && loads_b},
                {"depthA1", tiling.depthA1, loads_a},         {"depthB1", tiling.depthB1, loads_b}};
  for (const auto& [name, value, is_used] : fields) {
    if (value > 0) continue;
    Remark(is_used ? Severity::kError : Severity::kWarning, FindingKind::kBadParameter,
           "the tiling's %s is %d, and must be above 0", name, value);
  }
}

/// With two buffers the device puts the second half way through L0, however large the blocks are.
void RemarkOnDoubleBuffer(Memory memory, const OperandPlan& operand, const Cutting& k) {
  const int64_t bytes = operand.outer.LengthOf(0) * k.LengthOf(0) * operand.traits.bits / 8;
  const uint32_t capacity = CurrentCore().chip().CapacityOf(memory);
  if (2 * bytes <= capacity) return;
  Remark(Severity::kError, FindingKind::kCapacity,
         "dbL0A and dbL0B are 2, and two blocks of %ld bytes do not fit in %s, which holds %u", bytes, NameOf(memory),
         capacity);
}

/// Without intrinsicsCheck, the distance between rows goes into a 16-bit field of the copy.
void RemarkOnLongRows(char name, const MatrixKind& matrix, const OperandPlan& operand, const Cutting& k) {
  const int64_t rows = operand.traits.k_is_inner ? operand.outer.length : k.length;
  if (matrix.format != CubeFormat::ND || matrix.memory != Memory::kGlobal || operand.pitch <= UINT16_MAX) return;
  Remark(rows > 1 ? Severity::kError : Severity::kWarning, FindingKind::kBadParameter,
         "the rows of %c are %ld elements apart, and more than %d need intrinsicsCheck in the MatmulConfig", name,
         operand.pitch, UINT16_MAX);
}

}  // namespace

void RemarkOnTiling(const ProductKind& kind, const Product& product, const Plan& plan) {
  if (!CurrentCore().observed) return;
  RemarkOnSteps(kind, product.tiling, plan);
  if (product.tiling.dbL0A == 2 && product.tiling.dbL0B == 2) {
    RemarkOnDoubleBuffer(Memory::kL0A, plan.a, plan.k);
    if (!kind.sparse) RemarkOnDoubleBuffer(Memory::kL0B, plan.b, plan.k);
  }
  if (kind.config.intrinsicsCheck || CurrentCore().chip().has_wide_copy_fields) return;
  if (kind.load_a == nullptr) RemarkOnLongRows('A', kind.a, plan.a, plan.k);
  if (kind.load_b == nullptr) RemarkOnLongRows('B', kind.b, plan.b, plan.k);
}

}  // namespace belay::detail::gemm
