#include "adv_api/matmul/engine.h"

#include "adv_api/matmul/factor_feed.h"
#include "adv_api/matmul/store.h"
#include "belay/machine/cube.h"

namespace belay::detail::gemm {
namespace {

using AscendC::HardEvent;

Address InSharedPart(Memory memory) {
  const Region& part = CurrentPipe().matmul.parts[Index(memory)];
  return {OnChipAddress(memory, part.start).host, 0, memory, true};
}

void GrowSharedPart(AscendC::TPosition position, int64_t bytes) {
  PipeState& pipe = CurrentPipe();
  Region& part = pipe.matmul.parts[Index(MemoryOf(position))];
  if (bytes <= part.end - part.start) return;
  const BufferSource source = SourceOf(pipe, position);
  // It grows in place unless the kernel has taken buffers since.
  if (source.region.next == part.end) source.region.next = part.start;
  part = TakeRegion(source, position, bytes);
  pipe.matmul.last_user = nullptr;
}

/// One half of L0A and L0B, or all of them.
struct L0Half {
  Fence fence = Fence(HardEvent::M_MTE1);
  /// The blocks that it holds, by their place along the outer axis and along K.
  std::pair<int64_t, int64_t> a = {-1, -1}, b = {-1, -1};
};

class Multiplier {
 public:
  Multiplier(const ProductKind& kind, const Product& product, const Plan& plan, Residency& residency)
      : kind_(kind),
        product_(product),
        plan_(plan),
        a_(FactorFeed::kLeft, kind, product, plan, InSharedPart(Memory::kL1), residency),
        b_(FactorFeed::kRight, kind, product, plan, InSharedPart(Memory::kL1) + plan.a.l1_bytes(), residency) {}

  void Multiply(const Step& step, Address accumulator, bool accumulates) {
    const bool takes_bias = product_.has_bias && !accumulates && step.first_k == 0;
    if (takes_bias) LoadBias(step.column);
    // Cores that share a factor start at different places in it.
    const int64_t rotation =
        kind_.config.enableKdimReorderLoad ? CurrentCore().place.block * std::max(plan_.a.k_step, plan_.b.k_step) : 0;
    for (int64_t i = 0; i < step.k_count; ++i) {
      const Addend addend = i != 0 || accumulates ? Addend::kDestination : takes_bias ? Addend::kBias : Addend::kZero;
      MultiplyBlocks(step, step.first_k + (i + rotation) % step.k_count, accumulator, addend);
      if (addend == Addend::kBias) bias_table_.AfterReading();
    }
  }

 private:
  void LoadBias(int64_t column) {
    const int64_t element_bytes = BitsOf(kind_.bias.type) / 8, bytes = plan_.b.outer.LengthOf(column) * element_bytes;
    Address row = OnCubeCore(product_.bias) + column * plan_.b.outer.base * element_bytes;
    if (row.memory == Memory::kGlobal) {
      const Address staged = InSharedPart(Memory::kL1) + plan_.a.l1_bytes() + plan_.b.l1_bytes();
      staged_bias_.BeforeWriting();
      LoadRow(staged, std::exchange(row, staged), bytes);
      OrderPipes(HardEvent::MTE2_MTE1);
    }
    bias_table_.BeforeWriting();
    const Address table = OnChipAddress(Memory::kBias, 0);
    const Bursts shape = {1, CeilDivide<uint64_t>(bytes, CopyUnitOf(Memory::kBias))};
    element_bytes == 2 ? Issue(BiasWidening{table, row, shape}) : Issue(BurstCopy::OfBlocks(table, row, shape, 32, {}));
    staged_bias_.AfterReading();
  }

  void MultiplyBlocks(const Step& step, int64_t k, Address accumulator, Addend addend) {
    const int64_t index = turn_++ % plan_.l0_halves;
    L0Half& half = halves_[index];
    const auto offset = static_cast<uint32_t>(index * ArchitectureOf(CurrentCore().arch).CapacityOf(Memory::kL0A) / 2);
    const Address left = OnChipAddress(Memory::kL0A, offset), right = OnChipAddress(Memory::kL0B, offset);
    half.fence.BeforeWriting();
    if (std::exchange(half.a, {step.row, k}) != std::pair(step.row, k)) a_.Feed(a_.Stage(step.row, k), left);
    if (std::exchange(half.b, {step.column, k}) != std::pair(step.column, k)) b_.Feed(b_.Stage(step.column, k), right);
    OrderPipes(HardEvent::MTE1_M);

    const int64_t m = std::max<int64_t>(plan_.a.outer.LengthOf(step.row), kind_.a.format == CubeFormat::VECTOR ? 1 : 2);
    const int64_t n = plan_.b.outer.LengthOf(step.column);
    MatrixMultiply insn = {kind_.a.type,
                           accumulator,
                           left,
                           right,
                           static_cast<uint16_t>(m),
                           static_cast<uint16_t>(n),
                           static_cast<uint16_t>(plan_.k.LengthOf(k)),
                           addend,
                           OnChipAddress(Memory::kBias, 0)};
    insn.aligns_k = !plan_.a.traits.k_is_inner;
    if (kind_.sparse) insn.positions = SparsePositionsOf(right);
    IssueWithRegisters(insn);
    // The hardware orders only Mmads that are at least this large.
    if (m / kFractalEdge * (n / kFractalEdge) < 10) AscendC::PipeBarrier<PIPE_M>();
    half.fence.AfterReading();
  }

  const ProductKind& kind_;
  const Product& product_;
  const Plan& plan_;
  FactorFeed a_, b_;
  L0Half halves_[2];
  int64_t turn_ = 0;
  Fence staged_bias_ = Fence(HardEvent::MTE1_MTE2), bias_table_ = Fence(HardEvent::M_MTE1);
};

}  // namespace

void ReserveBuffers(const ProductKind& kind, const Plan& plan, int64_t spare_bytes) {
  const bool has_room =
      spare_bytes != 0 && plan.l1_bytes() + spare_bytes <= UnusedMemory(AscendC::TPosition::A1).dataLen;
  GrowSharedPart(AscendC::TPosition::A1, plan.l1_bytes() + (has_room ? spare_bytes : 0));
  if (kind.c.memory != Memory::kL0C) GrowSharedPart(AscendC::TPosition::CO1, plan.l0c_bytes());
}

void Perform(const ProductKind& kind, const Product& product, const Work& work, Residency& residency) {
  const Plan plan(kind, product);
  ReserveBuffers(kind, plan);
  // What L1 held is gone if another Matmul has run, and elsewhere if the slots have changed size.
  MatmulBuffers& shared = CurrentPipe().matmul;
  const int64_t layout[] = {plan.a.outer.base, plan.b.outer.base, plan.k.base,
                            plan.a.outer_step, plan.b.outer_step, plan.a.k_step,
                            plan.b.k_step,     plan.a.l1_bytes(), plan.b.l1_bytes()};
  if (std::exchange(shared.last_user, &residency) != &residency || !std::ranges::equal(layout, residency.layout)) {
    residency = {};
    std::ranges::copy(layout, residency.layout);
  }
  if (product.sets_hf32) {
    CurrentCore().cube.hf32 = product.hf32;
    CurrentCore().cube.hf32_ties_to_zero = product.hf32_ties_to_zero;
  }

  Multiplier multiplier(kind, product, plan, residency);
  Fence drained[2] = {Fence(HardEvent::FIX_M), Fence(HardEvent::FIX_M)};
  const Address staged_scales =
      InSharedPart(Memory::kL1) +
      (plan.l1_bytes() - RoundUpTo(plan.b.outer.base, kFractalEdge) * int64_t{sizeof(uint64_t)});
  for (int64_t index = work.first_step, done = 0; index < work.end_step; ++index) {
    const Step step = plan.StepAt(index);
    if (!plan.Includes(step)) continue;
    const int64_t turn = done % plan.accumulators;
    const Address accumulator = work.accumulator.memory == Memory::kL0C
                                    ? work.accumulator
                                    : InSharedPart(Memory::kL0C) + turn * plan.accumulator_bytes;
    drained[turn].BeforeWriting();
    if (work.multiplies) multiplier.Multiply(step, accumulator, work.accumulates);
    if (work.stores) {
      OrderPipes(HardEvent::M_FIX);
      StoreBlock(kind, product, {plan, step, done, accumulator, staged_scales}, work.to);
      drained[turn].AfterReading();
    } else {
      AscendC::PipeBarrier<PIPE_M>();
    }
    ++done;
  }
}

}  // namespace belay::detail::gemm
