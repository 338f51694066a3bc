#include "belay/adv_api/matmul/detail/matmul_object.h"

#include "adv_api/matmul/batch.h"
#include "adv_api/matmul/cube_link.h"
#include "adv_api/matmul/shared_buffers.h"
#include "adv_api/matmul/store.h"
#include "adv_api/matmul/tiling_rules.h"
#include "adv_api/matmul/ub_mirror.h"
#include "belay/basic_api/sync/event.h"
#include "belay/isa/matrix_multiply.h"

namespace belay::detail::gemm {
namespace {

using AscendC::HardEvent;

void RequireOperands(const ProductKind& kind, const Product& product, const Work& work) {
  constexpr FindingKind kKind = FindingKind::kBadParameter;
  if (!product.a.is_set || !product.b.is_set)
    Fail(kKind, "%s has not been called", product.a.is_set ? "SetTensorB" : "SetTensorA");
  if (kind.a.type == DataType::kInt4 && product.a.transposed) Fail(kKind, "an int4b_t A cannot be transposed");
  if (kind.is_scaled && (!product.a_scales.is_set || !product.b_scales.is_set))
    Fail(kKind, "%s has not been called", product.a_scales.is_set ? "SetTensorScaleB" : "SetTensorScaleA");
  if (kind.a.format == CubeFormat::VECTOR) CheckRange("singleCoreM of a VECTOR", product.tiling.singleCoreM, 0, 1);
  if (kind.sparse && (product.positions.host == nullptr || !product.b.transposed))
    Fail(kKind, "a sparse B must be transposed, and needs SetSparseIndex");
  if (product.has_bias && kind.bias.type != ProductTypeOf(kind.a.type) &&
      (IsInteger(kind.a.type) ||
       !Extended({DataType::kHalf}, kFloatTypes).On(CurrentCore().arch).Contains(kind.bias.type))) {
    Fail(kKind, "operands of %s take no bias of %s", NameOf(kind.a.type), NameOf(kind.bias.type));
  }
  if (!work.stores) return;
  CheckRange("enAtomic", work.to.atomic, 0, 3);
  ConversionOf(kind, product);
}

/// Checks the work on the core that asks for it, so that a finding names the kernel's own call.
ProductRequest CheckedRequest(const ProductKind& kind, const Product& product, const Work& work) {
  RequireOperands(kind, product, work);
  ProductRequest request = {product, work};
  request.work.to.sub_block = CurrentCore().place.sub_block;
  if (product.has_bias && (product.tiling.isBias == 0 || !kind.config.enableSetBias)) {
    if (work.multiplies) {
      Remark(Severity::kWarning, FindingKind::kBadParameter,
             "the bias is left out, because the tiling or the configuration has none");
    }
    request.product.has_bias = false;
  }
  return request;
}

void Submit(Connection& connection, const Product& product, const Work& work, Waiting waiting) {
  connection.link->Submit(connection, CheckedRequest(*connection.kind, product, work), waiting);
}

/// Submits the batch that has this place among those that lie one after another. Only its last product is answered.
void SubmitBatch(Connection& connection, const Batches& batches, int64_t batch, Waiting waiting) {
  for (int64_t i = 0; i < batches.size(); ++i) {
    const int64_t index = batch * batches.size() + i;
    Submit(connection, batches.ProductAt(index), batches.WorkAt(index),
           i + 1 == batches.size() ? waiting : Waiting::kNever);
  }
}

}  // namespace

bool MatmulObject::Computes() const {
  if (!link().TakesCalls()) return false;
  if (!has_tiling_) Fail(FindingKind::kBadParameter, "this Matmul has no tiling; give it to REGIST_MATMUL_OBJ or Init");
  return true;
}

void MatmulObject::Init(const CubeTiling& tiling) noexcept {
  // Shapes that were set before the tiling arrived stay.
  const CubeTiling early = has_tiling_ ? CubeTiling{} : product.tiling;
  product.tiling = tiling;
  for (const auto field : {&CubeTiling::M, &CubeTiling::N, &CubeTiling::Ka, &CubeTiling::Kb, &CubeTiling::singleCoreM,
                           &CubeTiling::singleCoreN, &CubeTiling::singleCoreK}) {
    if (early.*field > 0) product.tiling.*field = early.*field;
  }
  has_tiling_ = true;
  step_ = kBeforeFirstStep;
  // A tiling that is all zeros is a mistake only once it is used.
  if (!RunsHere(Unit::kCube) || !link().TakesCalls() || tiling.baseM == 0) return;
  // Tilings that fill L1 may allow a bias that is never set.
  const int64_t bias_bytes = ProductTraits{.has_bias = tiling.isBias != 0}.SideBytes(tiling.baseN);
  // The least that the operands can need is reserved now, before the kernel takes buffers of its own.
  ReserveBuffers(kind(), Plan(kind(), {.tiling = product.tiling, .b = {.transposed = true}}), bias_bytes);
}

void MatmulObject::SetInput(InputMatrix Product::* which, Address at, bool transposed) noexcept {
  InputMatrix& operand = product.*which;
  // Each client has versions of its own, unless they are meant to find each other's blocks in L1.
  const bool shared = (which == &Product::a ? kind().a : kind().b).shared;
  operand = {.at = at,
             .transposed = transposed,
             .is_set = true,
             .version = (operand.version / kPeerCount + 1) * kPeerCount + (shared ? 0 : CurrentCore().place.peer())};
  step_ = kBeforeFirstStep;
}

Address MatmulObject::Share(const LocalOperand& operand) noexcept {
  if (operand.at.memory != Memory::kUb || !Computes()) return operand.at;
  // The cube core may still be reading the mirror of an earlier operand.
  link().WaitUntilIdle(connection_);
  return CopyToMirror(operand);
}

void MatmulObject::SetBias(Address at) noexcept {
  product.bias = at;
  product.has_bias = true;
}

void MatmulObject::SetShape(int32_t m, int32_t n, int32_t k) noexcept {
  if (m != -1) product.tiling.singleCoreM = m;
  if (n != -1) product.tiling.singleCoreN = n;
  if (k != -1) product.tiling.singleCoreK = k;
}

void MatmulObject::SetHf32(bool enabled, int32_t rounding) noexcept {
  CheckRange("transMode", rounding, 0, 1);
  if (link().TakesCalls()) link().SetHf32(connection_, {.enabled = enabled, .ties_to_zero = rounding == 1});
}

void MatmulObject::WaitForOne() noexcept { link().WaitForOne(connection_); }

void MatmulObject::ComputeAllIntoWorkspace(bool accumulates) {
  link().WaitForAll(connection_);
  OrderPipes(HardEvent::MTE2_MTE3);
  const Plan plan(kind(), product);
  const int64_t block_bytes = plan.a.outer.base * plan.b.outer.base * BitsOf(kind().c.type) / 8;
  Destination to = {.at = results_.start(), .sequential = true};
  for (int64_t step = 0; step < plan.step_count(); ++step) {
    if (!plan.Includes(plan.StepAt(step))) continue;
    Submit(connection_, product, Work::MultiplyAndStore(step, step + 1, to, accumulates), Waiting::kLater);
    to.at = to.at + block_bytes;
  }
}

bool MatmulObject::Iterate(const IterateOptions& options) noexcept {
  if (!Computes()) return false;
  const Plan plan(kind(), product);
  if (step_ == kBeforeFirstStep) {
    RemarkOnTiling(kind(), product, plan);
    results_.Rewind();
    runs_ahead_ = options.is_asynchronous && link().IsAsynchronous() && results_.has_memory();
    if (runs_ahead_) ComputeAllIntoWorkspace(options.accumulates);
  }
  int64_t next = step_ + 1;
  while (next < plan.step_count() && !plan.Includes(plan.StepAt(next))) ++next;
  if (next >= plan.step_count()) return false;
  step_ = next;
  const bool takes_another_block = !options.accumulates && options.accumulator.memory != Memory::kL0C;
  if (kind().config.isCO1Shared && connection_.holds_cube && takes_another_block) {
    Fail(FindingKind::kUnsupported,
         "Belay keeps one block of isCO1Shared in L0C; call GetTensorC before the next Iterate");
  }
  if (!runs_ahead_)
    Submit(connection_, product, Work::Multiply(step_, options.accumulates, options.accumulator), Waiting::kNever);
  return true;
}

void MatmulObject::GetBlock(const Destination& to, Waiting waiting) noexcept {
  if (!Computes()) return;
  if (runs_ahead_) {
    Fail(FindingKind::kBadParameter,
         "after Iterate<false> the blocks are in the workspace; take them with the other forms of GetTensorC");
  }
  if (step_ == kBeforeFirstStep || step_ >= Plan(kind(), product).step_count())
    Fail(FindingKind::kBadParameter, "there is no block to get; call Iterate first");
  Submit(connection_, product, Work::Store(step_, to), waiting);
}

Address MatmulObject::NextInWorkspace(int64_t elements) noexcept {
  if (!Computes()) return results_.start();
  if (connection_.replies_due == 0) Fail(FindingKind::kDeadlock, "no more results are on their way to the workspace");
  WaitForOne();
  return results_.Take(elements * BitsOf(kind().c.type));
}

void MatmulObject::Fetch(const LocalOperand& to, Address from, Waiting waiting) noexcept {
  if (!Computes()) return;
  CopyToUb(to, from, BitsOf(kind().c.type));
  if (waiting == Waiting::kNow) OrderPipes(HardEvent::MTE2_V);
}

template <typename Compute>
void MatmulObject::ComputeInto(const LocalDestination& to, Waiting waiting, Compute compute) {
  if (!Computes()) return;
  CheckRange("enAtomic for a LocalTensor", to.atomic, 0, 0);
  const bool is_in_ub = to.tensor.at.memory == Memory::kUb;
  if (is_in_ub && !CurrentCore().chip().couples_cores) {
    const Address mirror = MirrorOf(to.tensor);
    compute(Destination{.at = mirror, .sequential = to.sequential});
    Fetch(to.tensor, mirror, waiting);
    return;
  }
  if (is_in_ub) link().ReleaseUb(connection_);
  compute(Destination{.at = to.tensor.at, .sequential = to.sequential});
}

void MatmulObject::GetBlock(const LocalDestination& to, Waiting waiting) noexcept {
  const int64_t elements = int64_t{product.tiling.baseM} * product.tiling.baseN;
  LocalDestination one_block = to;
  one_block.tensor.bytes = std::min<int64_t>(to.tensor.bytes, elements * BitsOf(kind().c.type) / 8);
  if (runs_ahead_) {
    Fetch(one_block.tensor, NextInWorkspace(elements), waiting);
    return;
  }
  ComputeInto(to.sequential ? one_block : to, waiting,
              [&](const Destination& place) { GetBlock(place, Waiting::kNow); });
}

void MatmulObject::IterateAll(const Destination& to, Waiting waiting) noexcept {
  if (!Computes()) return;
  const Plan plan(kind(), product);
  RemarkOnTiling(kind(), product, plan);
  Work work = Work::MultiplyAndStore(0, plan.step_count(), to);
  // A cube core that serves vector cores ends each whole product for them.
  work.ends_product = link().IsAsynchronous();
  link().SubmitAll(connection_, CheckedRequest(kind(), product, work), waiting);
  step_ = kBeforeFirstStep;
}

void MatmulObject::IterateAll(const LocalDestination& to) noexcept {
  ComputeInto(to, Waiting::kNow, [&](const Destination& place) { IterateAll(place, Waiting::kNow); });
}

void MatmulObject::IterateBatch(const Destination& to, const BatchShape& batch, Waiting waiting) noexcept {
  if (Computes()) SubmitBatch(connection_, Batches(kind(), product, batch, to), 0, waiting);
}

void MatmulObject::IterateBatch(const LocalDestination& to, const BatchShape& batch) noexcept {
  ComputeInto(to, Waiting::kNow, [&](const Destination& place) { IterateBatch(place, batch, Waiting::kNow); });
}

void MatmulObject::IterateBatches(uint32_t count, bool sequential, const BatchShape& batch, Waiting waiting) noexcept {
  if (!Computes()) return;
  if (!results_.has_memory())
    Fail(FindingKind::kBadParameter, "the results go to a workspace; call SetWorkspace first");
  link().WaitForAll(connection_);
  results_.Rewind();
  OrderPipes(HardEvent::MTE2_MTE3);
  const Batches batches(kind(), product, batch, {.at = results_.start(), .sequential = sequential});
  for (uint32_t i = 0; i < count; ++i) {
    if (waiting == Waiting::kNever) {
      // The kernel takes the batches one by one, so each needs a reply.
      SubmitBatch(connection_, batches, i, Waiting::kLater);
    } else {
      SubmitBatch(connection_, batches, i, i + 1 == count ? waiting : Waiting::kNever);
    }
  }
}

void MatmulObject::RequireRoomForResults(int32_t count) noexcept {
  if (!Computes()) return;
  const int64_t bytes = AccumulatorBytes(product.tiling.singleCoreM, product.tiling.singleCoreN);
  CheckRange("nBatchOutNumIn", count, 1,
             std::max<int64_t>(CurrentCore().chip().CapacityOf(Memory::kL0C) / std::max<int64_t>(bytes, 1), 1));
}

void MatmulObject::End() noexcept {
  const bool has_own_loads = kind().modules.operands[0].end != nullptr || kind().modules.operands[1].end != nullptr;
  if (has_own_loads && link().TakesCalls() && (!link().IsAsynchronous() || step_ != kBeforeFirstStep))
    link().Submit(connection_, {product, {.ends_product = true}}, Waiting::kNever);
  step_ = kBeforeFirstStep;
  // The operands may change before they are used again.
  product.a.version += kPeerCount;
  product.b.version += kPeerCount;
  link().Release(connection_);
  if (RunsHere(Unit::kCube) && CurrentCore().current_pipe != nullptr) SharedBuffers::Settle(CurrentPipe());
}

}  // namespace belay::detail::gemm
