// Turns the calls of a Matmul into work for the cube core, on whichever core they are made.
#include "adv_api/matmul/request.h"
#include "adv_api/matmul/store.h"
#include "belay/basic_api/pipe/detail/pipe_state.h"
#include "belay/basic_api/sync/cross_core.h"
#include "belay/basic_api/sync/event.h"
#include "belay/isa/matrix_multiply.h"

namespace belay::detail::gemm {
namespace {

using AscendC::HardEvent;

/// With both factors shared the vector cores of a block ask for one product, and the first speaks for them.
bool IsJoint(const ProductKind& kind) { return kind.a.shared && kind.b.shared; }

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
    Fail(kKind, "factors of %s take no bias of %s", NameOf(kind.a.type), NameOf(kind.bias.type));
  }
  if (!work.stores) return;
  CheckRange("enAtomic", work.to.atomic, 0, 3);
  ConversionOf(kind, product);
}

}  // namespace

bool MatmulCore::Computes() const {
  if (role_ == Role::kUnregistered && !RunsHere(Unit::kCube))
    Fail(FindingKind::kBadParameter, "this Matmul has not been through REGIST_MATMUL_OBJ");
  if (role_ == Role::kServed || (role_ == Role::kDirect && !RunsHere(Unit::kCube))) return false;
  if (!has_tiling_) Fail(FindingKind::kBadParameter, "this Matmul has no tiling; give it to REGIST_MATMUL_OBJ or Init");
  return true;
}

void MatmulCore::Init(const CubeTiling& tiling) noexcept {
  // Shapes that were set before the tiling arrived stay.
  const CubeTiling early = has_tiling_ ? CubeTiling{} : product.tiling;
  product.tiling = tiling;
  for (const auto field : {&CubeTiling::M, &CubeTiling::N, &CubeTiling::Ka, &CubeTiling::Kb, &CubeTiling::singleCoreM,
                           &CubeTiling::singleCoreN, &CubeTiling::singleCoreK}) {
    if (early.*field > 0) product.tiling.*field = early.*field;
  }
  has_tiling_ = true;
  step_ = -1;
  // A tiling that is all zeros is a mistake only once it is used.
  if (role_ == Role::kServed || !RunsHere(Unit::kCube) || tiling.baseM == 0) return;
  // Tilings that fill L1 may allow a bias that is never set.
  const int64_t bias_bytes = ProductTraits{.has_bias = tiling.isBias != 0}.SideBytes(tiling.baseN);
  // The least that the factors can need is reserved now, before the kernel takes buffers of its own.
  ReserveBuffers(*kind_, Plan(*kind_, {.tiling = product.tiling, .b = {.transposed = true}}), bias_bytes);
}

void MatmulCore::SetFactor(Factor Product::* which, Address at, bool transposed) noexcept {
  Factor& factor = product.*which;
  // Each client has versions of its own, unless they are meant to find each other's blocks in L1.
  const bool shared = (which == &Product::a ? kind_->a : kind_->b).shared;
  factor = {at, transposed, true,
            (factor.version / kPeerCount + 1) * kPeerCount + (shared ? 0 : CurrentCore().place.peer())};
  step_ = -1;
}

Address MatmulCore::Share(const LocalOperand& operand) noexcept {
  if (operand.at.memory != Memory::kUb || !Computes()) return operand.at;
  if (unconfirmed_) Submit(product, {}, Waiting::kNow);
  WaitForAll();
  return CopyToMirror(operand);
}

void MatmulCore::SetBias(Address at) noexcept {
  product.bias = at;
  product.has_bias = true;
}

void MatmulCore::SetShape(int32_t m, int32_t n, int32_t k) noexcept {
  if (m != -1) product.tiling.singleCoreM = m;
  if (n != -1) product.tiling.singleCoreN = n;
  if (k != -1) product.tiling.singleCoreK = k;
}

void MatmulCore::Submit(const Product& operands, const Work& work, Waiting waiting) {
  const bool has_work = work.multiplies || work.stores;
  ProductRequest asked = {operands, work};
  asked.work.to.sub_block = CurrentCore().place.sub_block;
  if (has_work) RequireOperands(*kind_, operands, work);
  if (operands.has_bias && (operands.tiling.isBias == 0 || !kind_->config.enableSetBias)) {
    if (work.multiplies)
      Remark(Severity::kWarning, FindingKind::kBadParameter,
             "the bias is left out, because the tiling or the configuration has none");
    asked.product.has_bias = false;
  }
  if (role_ != Role::kClient) {
    if (has_work && RunsHere(Unit::kCube)) Perform(*kind_, asked.product, work, residency_);
    return;
  }

  const CorePlace& place = CurrentCore().place;
  const uint32_t listeners = IsJoint(*kind_) ? ((1U << place.ratio.vector) - 1) << 1 : 1U << place.peer();
  if (has_work) holds_cube_ = !work.stores;
  if (!IsJoint(*kind_) || place.sub_block == 0) {
    Request request = {{}, index_, static_cast<uint8_t>(waiting == Waiting::kNever ? 0 : listeners), holds_cube_};
    if (has_work) request.body = asked;
    Post(request);
  }
  unconfirmed_ = waiting == Waiting::kNever;
  if (waiting != Waiting::kNever) ++replies_due_;
  if (waiting == Waiting::kNow) WaitForAll();
}

void MatmulCore::WaitForOne() noexcept {
  if (role_ == Role::kDualMaster && replies_due_ != 0) AscendC::CrossCoreWaitFlag(2 * index_ + 1);
  if (role_ == Role::kClient && replies_due_ != 0) {
    uint32_t from = 0;
    Issue(ReceiveMessage{1U << kCubePeer, ReplyChannelOf(index_), &from});
  }
  // After a call that promised no reply the device would wait for ever.
  if (replies_due_ == 0 && unconfirmed_)
    Fail(FindingKind::kDeadlock, "nothing answers this wait; pass true for waitIterateAll or waitIterateBatch");
  if (replies_due_ != 0) --replies_due_;
}

void MatmulCore::WaitForAll() {
  while (replies_due_ != 0) WaitForOne();
}

bool MatmulCore::Iterate(bool sync, bool accumulates, const Address* accumulator) noexcept {
  if (!Computes()) return false;
  const Plan plan(*kind_, product);
  if (step_ == -1) {
    runs_ahead_ = !sync && role_ == Role::kClient && workspace_.host != nullptr;
    if (runs_ahead_) WaitForAll();
    results_taken_ = 0;
    const int64_t block_bytes = plan.a.outer.base * plan.b.outer.base * BitsOf(kind_->c.type) / 8;
    if (runs_ahead_) OrderPipes(HardEvent::MTE2_MTE3);
    for (int64_t index = 0, done = 0; runs_ahead_ && index < plan.step_count(); ++index) {
      if (!plan.Includes(plan.StepAt(index))) continue;
      Submit(product, {index, index + 1, true, true, accumulates, {workspace_ + done++ * block_bytes, 0, true}},
             Waiting::kLater);
    }
  }
  int64_t next = step_ + 1;
  while (next < plan.step_count() && !plan.Includes(plan.StepAt(next))) ++next;
  if (next >= plan.step_count()) return false;
  step_ = next;
  if (kind_->config.isCO1Shared && holds_cube_ && !accumulates && accumulator == nullptr)
    Fail(FindingKind::kUnsupported,
         "Belay keeps one block of isCO1Shared in L0C; call GetTensorC before the next Iterate");
  if (!runs_ahead_)
    Submit(product, {next, next + 1, true, false, accumulates, {}, accumulator != nullptr ? *accumulator : Address{}},
           Waiting::kNever);
  return true;
}

void MatmulCore::GetBlock(const Destination& to, bool sync) noexcept {
  if (!Computes()) return;
  if (runs_ahead_)
    Fail(FindingKind::kBadParameter,
         "after Iterate<false> the blocks are in the workspace; take them with the other forms of GetTensorC");
  if (step_ < 0 || step_ >= Plan(*kind_, product).step_count())
    Fail(FindingKind::kBadParameter, "there is no block to get; call Iterate first");
  Submit(product, {step_, step_ + 1, false, true, false, to}, sync ? Waiting::kNow : Waiting::kNever);
}

Address MatmulCore::NextInWorkspace(int64_t elements) noexcept {
  if (!Computes()) return workspace_;
  if (replies_due_ == 0) Fail(FindingKind::kDeadlock, "no more results are on their way to the workspace");
  WaitForOne();
  return workspace_ + results_taken_++ * elements * BitsOf(kind_->c.type) / 8;
}

void MatmulCore::Fetch(const LocalOperand& to, Address from, bool sync) noexcept {
  if (!Computes()) return;
  OrderPipes(HardEvent::V_MTE2);
  AscendC::PipeBarrier<PIPE_MTE2>();
  const uint64_t bytes = to.bytes;
  Issue(BurstCopy{to.at, from, 1, bytes, 0, 0, BitsOf(kind_->c.type)});
  // Requests go out on MTE3, and the next may overwrite `from`.
  OrderPipes(HardEvent::MTE2_MTE3);
  if (sync) OrderPipes(HardEvent::MTE2_V);
}

void MatmulCore::ReleaseUb() const {
  if (!RunsHere(Unit::kVector)) return;
  // Requests go out on MTE3.
  for (const HardEvent event : {HardEvent::V_MTE3, HardEvent::MTE2_MTE3}) OrderPipes(event);
  const CorePlace& place = CurrentCore().place;
  if (role_ != Role::kClient || !IsJoint(*kind_) || place.ratio.vector == 1) return;
  uint32_t from = 0;
  place.sub_block == 0 ? Issue(ReceiveMessage{1U << (place.peer() + 1), ReplyChannelOf(index_), &from})
                       : Issue(SendMessage{place.peer() - 1, ReplyChannelOf(index_), Pipe::kMte3});
}

template <typename Compute>
void MatmulCore::ComputeInto(const LocalOperand& to, uint8_t atomic, bool sync, Compute compute) {
  if (!Computes()) return;
  CheckRange("enAtomic for a LocalTensor", atomic, 0, 0);
  if (to.at.memory != Memory::kUb) return compute(to.at);
  if (CurrentCore().chip().couples_cores) {
    ReleaseUb();
    return compute(to.at);
  }
  const Address mirror = MirrorOf(to);
  compute(mirror);
  Fetch(to, mirror, sync);
}

void MatmulCore::GetBlock(const LocalOperand& to, uint8_t atomic, bool sequential, bool sync) noexcept {
  const int64_t elements = int64_t{product.tiling.baseM} * product.tiling.baseN;
  const LocalOperand one_block = {
      to.at, static_cast<uint32_t>(std::min<int64_t>(to.bytes, elements * BitsOf(kind_->c.type) / 8))};
  if (runs_ahead_) return Fetch(one_block, NextInWorkspace(elements), sync);
  ComputeInto(sequential ? one_block : to, atomic, sync,
              [&](Address at) { GetBlock(Destination{at, 0, sequential}, true); });
}

void MatmulCore::IterateAll(const Destination& to, Waiting waiting) noexcept {
  if (!Computes()) return;
  const bool meets = role_ == Role::kDualMaster, on_cube = RunsHere(Unit::kCube);
  if (meets) on_cube ? AscendC::CrossCoreWaitFlag(2 * index_) : AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(2 * index_);
  Submit(product, {0, Plan(*kind_, product).step_count(), true, true, false, to}, waiting);
  step_ = -1;
  if (!meets || waiting == Waiting::kNever) return;
  if (on_cube) return AscendC::CrossCoreSetFlag<2, PIPE_FIX>(2 * index_ + 1);
  ++replies_due_;
  if (waiting == Waiting::kNow) WaitForAll();
}

void MatmulCore::IterateAll(const LocalOperand& to, uint8_t atomic) noexcept {
  ComputeInto(to, atomic, true, [&](Address at) { IterateAll(Destination{at}, Waiting::kNow); });
}

void MatmulCore::IterateBatch(const LocalOperand& to, uint8_t atomic, bool sequential,
                              const BatchShape& batch) noexcept {
  ComputeInto(to, atomic, true,
              [&](Address at) { IterateBatch(Destination{at, 0, sequential}, batch, Waiting::kNow); });
}

void MatmulCore::End() noexcept {
  step_ = -1;
  // The factors may change before they are used again.
  product.a.version += kPeerCount;
  product.b.version += kPeerCount;
  if (std::exchange(holds_cube_, false)) Submit(product, {}, Waiting::kNever);
  if (RunsHere(Unit::kCube) && CurrentCore().current_pipe != nullptr) SettleMatmul(CurrentPipe());
}

}  // namespace belay::detail::gemm
