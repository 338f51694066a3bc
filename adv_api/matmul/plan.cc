#include "adv_api/matmul/plan.h"

#include "adv_api/matmul/shared_buffers.h"
#include "belay/isa/cube_load.h"

namespace belay::detail::gemm {
namespace {

struct Steps {
  int64_t outer, k, depth;
};

void RequireFit(Memory memory, int64_t bytes) {
  const uint32_t capacity = CurrentCore().chip().CapacityOf(memory);
  if (bytes > capacity)
    Fail(FindingKind::kCapacity, "the tiling needs %ld bytes of %s, which holds %u", bytes, NameOf(memory), capacity);
}

void RequireSense(const CubeTiling& tiling, int64_t k_unit) {
  const std::pair<const char*, int32_t> lengths[] = {{"singleCoreM", tiling.singleCoreM},
                                                     {"singleCoreN", tiling.singleCoreN},
                                                     {"singleCoreK", tiling.singleCoreK},
                                                     {"M", tiling.M},
                                                     {"N", tiling.N},
                                                     {"Ka", tiling.Ka},
                                                     {"Kb", tiling.Kb}};
  for (const auto& [name, length] : lengths) CheckRange(name, length, 0, INT32_MAX);
  const std::tuple<const char*, int32_t, int64_t, int32_t> bases[] = {
      {"baseM", tiling.baseM, kFractalEdge, tiling.singleCoreM},
      {"baseN", tiling.baseN, kFractalEdge, tiling.singleCoreN},
      {"baseK", tiling.baseK, k_unit, tiling.singleCoreK}};
  for (const auto& [name, base, unit, length] : bases) {
    CheckRange(name, base, 1, 4095);
    if (base % unit != 0 && length > base)
      Fail(FindingKind::kBadParameter, "%s is %d, and must be a multiple of %ld", name, base, unit);
  }
}

OperandPlan PlanOperand(const ProductKind& kind, const MatrixKind& matrix, const OperandTraits& traits,
                        const Cutting& outer, const Cutting& k, Steps steps, int64_t original_outer,
                        int64_t original_k) {
  // Programs often change one of these three and not the others. RemarkOnTiling reports those that are left out.
  steps.depth = std::max<int64_t>(steps.depth, 1);
  steps.k = std::clamp<int64_t>(steps.k, 1, steps.depth);
  steps.outer = std::clamp<int64_t>(steps.outer, 1, steps.depth / steps.k);
  const bool blocks_start_on_fractals = outer.base % traits.outer_unit() == 0 && k.base % traits.k_unit() == 0;
  const bool is_mdl = kind.config.doMultiDataLoad || kind.config.doSpecialMDL;
  const bool loads_slots = is_mdl && blocks_start_on_fractals && !kind.sparse;
  const bool is_nz = matrix.format == CubeFormat::NZ;
  // On dav-3510 the rows of an operand in UB start on block boundaries.
  const bool pads_rows = matrix.memory == Memory::kUb && CurrentCore().chip().couples_cores;
  const int64_t pitch_unit = is_nz ? kFractalEdge : pads_rows ? traits.c0() : 1;
  const int64_t pitch = traits.k_is_inner != is_nz ? original_k : original_outer;

  if ((traits.in_l1 || is_nz) && !traits.k_is_inner && outer.count() > 1 && outer.base % traits.c0() != 0) {
    Fail(FindingKind::kBadParameter, "blocks of %ld cut through the fractals of an NZ operand, which are %ld wide",
         outer.base, traits.c0());
  }
  return {traits,
          outer,
          steps.outer,
          steps.k,
          steps.depth >= 2 * steps.outer * steps.k ? 2 : 1,
          loads_slots ? steps.outer : 1,
          loads_slots ? steps.k : 1,
          traits.BytesOf(outer.base, k.base),
          RoundUpTo(pitch, pitch_unit)};
}

}  // namespace

Plan::Plan(const ProductKind& kind, const Product& product) {
  const CubeTiling& tiling = product.tiling;
  const auto traits_of = [](const MatrixKind& matrix, const InputMatrix& operand, bool k_is_inner) {
    return OperandTraits{BitsOf(matrix.type), k_is_inner,
                         (operand.is_set ? operand.at.memory : matrix.memory) == Memory::kL1};
  };
  const ProductTraits traits = {
      .a = traits_of(kind.a, product.a, !product.a.transposed || kind.a.format == CubeFormat::VECTOR),
      .b = traits_of(kind.b, product.b, product.b.transposed),
      .has_bias = product.has_bias,
      .has_quant_vector = product.scaling == Scaling::kEachColumn,
      .is_scaled = kind.is_scaled};
  RequireSense(tiling, kind.is_scaled ? 2 * kElementsPerScale : traits.a.c0() * (kind.sparse ? 2 : 1));
  k = {tiling.singleCoreK, tiling.baseK};
  a = PlanOperand(kind, kind.a, traits.a, {tiling.singleCoreM, tiling.baseM}, k,
                  {tiling.stepM, tiling.stepKa, tiling.depthA1}, tiling.M, tiling.Ka);
  b = PlanOperand(kind, kind.b, traits.b, {tiling.singleCoreN, tiling.baseN}, k,
                  {tiling.stepN, tiling.stepKb, tiling.depthB1}, tiling.N, tiling.Kb);
  if (kind.loads_a_by_rows) a.piece_outer = 1;
  // A policy's own module has buffers of its own.
  if (kind.modules.operands[0].load != nullptr) a.slots = 0;
  if (kind.modules.operands[1].load != nullptr) b.slots = 0;
  side_bytes = traits.SideBytes(tiling.baseN);
  if (product.a.batch.count * product.b.batch.count > 1) HoldBatches(kind, product);
  accumulator_bytes = AccumulatorBytes(tiling.baseM, tiling.baseN);
  accumulators = tiling.dbL0C == 2 ? 2 : 1;
  // Blocks that are transposed can be padded beyond what the tiling allowed for.
  const int64_t half_l0 = CurrentCore().chip().CapacityOf(Memory::kL0A) / 2;
  l0_halves = tiling.dbL0A == 2 && tiling.dbL0B == 2 && std::max(a.block_bytes, b.block_bytes) <= half_l0 ? 2 : 1;

  RequireFit(Memory::kL0A, a.block_bytes);
  RequireFit(Memory::kL0B, b.block_bytes);
  RequireFit(Memory::kL0C, l0c_bytes());
  RequireFit(Memory::kL1, l1_bytes());
  if (product.has_bias) RequireFit(Memory::kBias, std::min(tiling.baseN, tiling.singleCoreN) * int64_t{sizeof(float)});

  const bool config_orders =
      kind.config.scheduleType == ScheduleType::OUTER_PRODUCT && kind.config.iterateOrder != IterateOrder::UNDEF;
  columns_first_ = config_orders ? kind.config.iterateOrder == IterateOrder::ORDER_N : tiling.iterateOrder == 1;
  band_ = columns_first_ ? a.outer_step : b.outer_step;
  by_k_block_ = kind.config.isPartialOutput;
  triangle_ = kind.triangle;
  pairs_steps_ = config_orders && accumulators == 2 && !by_k_block_ && triangle_ == Triangle::kWhole;
}

/// Changes the plan to load all the matrices of a batch at once, if L1 has room for them.
void Plan::HoldBatches(const ProductKind& kind, const Product& product) {
  if (kind.sparse || kind.load_a != nullptr || kind.load_b != nullptr || a.slots == 0 || b.slots == 0) return;
  const auto holding = [&](OperandPlan plan, const InputMatrix& operand) -> std::optional<OperandPlan> {
    if (plan.traits.in_l1) return plan;
    if (plan.outer.base % plan.traits.outer_unit() != 0 || k.base % plan.traits.k_unit() != 0) return std::nullopt;
    plan.outer_step = plan.piece_outer = plan.outer.count();
    plan.k_step = plan.piece_k = k.count();
    plan.slots = 1;
    plan.matrices = operand.batch.count;
    plan.matrix_bytes = plan.traits.BytesOf(plan.outer.length, k.length);
    if (plan.matrices > kMaxBursts || plan.matrix_bytes == 0 || plan.matrix_bytes > INT32_MAX) return std::nullopt;
    return plan;
  };
  const std::optional<OperandPlan> held_a = holding(a, product.a), held_b = holding(b, product.b);
  const Region& reserved = SharedBuffers::OfThisCore().l1;
  const Region& l1 = CurrentPipe().regions[Index(Memory::kL1)];
  // The region can grow only in place, or be taken afresh.
  const int64_t room =
      std::max<int64_t>(reserved.end - reserved.start, l1.end - (l1.next == reserved.end ? reserved.start : l1.next));
  if (!held_a || !held_b || held_a->l1_bytes() + held_b->l1_bytes() + side_bytes > room) return;
  a = *held_a;
  b = *held_b;
}

std::optional<Step> Plan::PartnerOf(int64_t index) const {
  if (!pairs_steps_ || index + 1 >= step_count()) return std::nullopt;
  const Step step = StepAt(index), next = StepAt(index + 1);
  if (columns_first_ ? next.column != step.column : next.row != step.row) return std::nullopt;
  return next;
}

Step Plan::StepAt(int64_t index) const {
  const int64_t block = by_k_block_ ? index / k.count() : index;
  const int64_t fast_count = (columns_first_ ? b : a).outer.count(),
                slow_count = (columns_first_ ? a : b).outer.count();
  const int64_t band_start = block / (fast_count * band_) * band_;
  const int64_t width = std::min(band_, slow_count - band_start), within = block - band_start * fast_count;
  const int64_t fast = within / width, slow = band_start + within % width;
  return {columns_first_ ? slow : fast, columns_first_ ? fast : slow, by_k_block_ ? index % k.count() : 0,
          by_k_block_ ? 1 : k.count()};
}

bool Plan::Includes(const Step& step) const {
  return triangle_ == Triangle::kUpper ? step.row <= step.column
                                       : triangle_ != Triangle::kLower || step.row >= step.column;
}

}  // namespace belay::detail::gemm
