#include "adv_api/matmul/engine.h"

#include <span>

#include "adv_api/matmul/operand_feed.h"
#include "adv_api/matmul/scale_feed.h"
#include "adv_api/matmul/store.h"
#include "belay/core/cube.h"

namespace belay::detail::gemm {
namespace {

using AscendC::HardEvent;

Address InSharedRegion(Memory memory) {
  const Region& region = SharedBuffers::OfThisCore().RegionIn(memory);
  return {.host = OnChipAddress(memory, region.start).host, .memory = memory, .from_tensor = true};
}

void GrowSharedRegion(AscendC::TPosition position, int64_t bytes) {
  PipeState& pipe = CurrentPipe();
  SharedBuffers& shared = SharedBuffers::OfThisCore();
  Region& region = shared.RegionIn(MemoryOf(position));
  if (bytes <= region.end - region.start) return;
  SharedBuffers::Settle(pipe);
  const BufferSource source = SourceOf(pipe, position);
  // It grows in place unless the kernel has taken buffers since.
  if (source.region.next == region.end) source.region.next = region.start;
  region = TakeRegion(source, position, bytes);
  shared.last_user = nullptr;
}

/// A step on its way into an accumulator.
struct Target {
  Step step;
  int64_t half;  ///< Which of the plan's accumulators it has.
  Address accumulator;
};

class Multiplier {
 public:
  Multiplier(const ModuleCall& call, const Plan& plan, Residency& residency)
      : kind_(*call.kind),
        product_(call.product),
        plan_(plan),
        shared_(SharedBuffers::OfThisCore()),
        feeds_{{OperandFeed::kLeft, call, plan, InSharedRegion(Memory::kL1), residency},
               {OperandFeed::kRight, call, plan, InSharedRegion(Memory::kL1) + plan.a.l1_bytes(), residency}} {
    ReleaseL0();
  }
  ~Multiplier() {
    ReleaseL0();
    staged_bias_.BeforeWriting();
    bias_table_.BeforeWriting();
  }

  /// Two targets go through K together, and so share the blocks of one operand.
  void Multiply(std::span<const Target> targets, bool accumulates, bool raises_unit_flags) {
    // Cores that share an operand start at different places in it.
    const int64_t rotation =
        kind_.config.enableKdimReorderLoad ? CurrentCore().place.block * std::max(plan_.a.k_step, plan_.b.k_step) : 0;
    const int64_t k_count = targets[0].step.k_count;
    for (int64_t i = 0; i < k_count; ++i) {
      const UnitFlag flag = !raises_unit_flags ? UnitFlag::kOff : i + 1 == k_count ? UnitFlag::kFlip : UnitFlag::kKeep;
      for (const Target& target : targets) {
        const Step& step = target.step;
        const bool takes_bias = product_.has_bias && step.first_k == 0;
        const Addend addend = i != 0 || accumulates ? Addend::kDestination : takes_bias ? Addend::kBias : Addend::kZero;
        if (addend == Addend::kBias) LoadBias(step.column);
        MultiplyBlocks(step, step.first_k + (i + rotation) % k_count, target.accumulator, addend, flag);
        if (addend == Addend::kBias) bias_table_.AfterReading();
        if (i == 0 && kind_.config.doMTE2Preload == 1) feeds_[OperandFeed::kLeft].Preload(step.row);
        if (i == 0 && kind_.config.doMTE2Preload == 2) feeds_[OperandFeed::kRight].Preload(step.column);
      }
    }
  }

 private:
  using BlockPlace = std::pair<int64_t, int64_t>;  ///< Along the outer axis and along K.

  /// Between requests L0A and L0B are the kernel's to use, unless all Matmuls have agreed to share their halves.
  void ReleaseL0() const {
    if (kind_.config.isA2B2Shared && plan_.l0_halves == 2) return;
    for (const int half : {0, 1}) Fence(Fence::kL0 + half, HardEvent::M_MTE1).BeforeWriting();
  }

  /// A block that L0 lacks goes to the half that the last Mmad did not read.
  Address InL0(OperandFeed::Side side, BlockPlace block) {
    // A module counts on being asked for every block.
    if (feeds_[side].has_module()) std::ranges::fill(held_[side], BlockPlace(-1, -1));
    uint8_t& half = shared_.l0_half[side];
    half %= plan_.l0_halves;
    if (held_[side][half] != block) half = (half + 1) % plan_.l0_halves;
    const Memory memory = side == OperandFeed::kLeft ? Memory::kL0A : Memory::kL0B;
    const Address at = OnChipAddress(memory, half * CurrentCore().chip().CapacityOf(memory) / 2);
    if (std::exchange(held_[side][half], block) == block) return at;
    feeds_[side].Feed(feeds_[side].Stage(block.first, block.second), at);
    if (kind_.is_scaled)
      FeedScales(side, kind_, product_, plan_, block.first, block.second,
                 AfterOperands() + side * ProductTraits::kScaleBytes, at);
    return at;
  }

  Address AfterOperands() const { return InSharedRegion(Memory::kL1) + plan_.a.l1_bytes() + plan_.b.l1_bytes(); }

  void LoadBias(int64_t column) {
    const int64_t element_bytes = BitsOf(kind_.bias.type) / 8, bytes = plan_.b.outer.LengthOf(column) * element_bytes;
    Address row = OnCubeCore(product_.bias) + column * plan_.b.outer.base * element_bytes;
    if (row.memory == Memory::kGlobal) {
      const Address staged = AfterOperands() + (kind_.is_scaled ? 2 * ProductTraits::kScaleBytes : 0);
      staged_bias_.BeforeWriting();
      LoadRow(staged, row, bytes);
      row = staged;
      OrderPipes(HardEvent::MTE2_MTE1);
    }
    bias_table_.BeforeWriting();
    const Address table = OnChipAddress(Memory::kBias, 0);
    const uint32_t unit = CurrentCore().chip().bias_copy_unit;
    const Bursts shape = {1, RoundUpTo<uint64_t>(bytes, AlignmentOf(Memory::kBias)) / unit};
    if (element_bytes == 2) {
      Issue(BiasWidening{table, row, shape, kind_.bias.type, CurrentCore().arch});
    } else {
      Issue(BurstCopy::OfBlocks(table, row, shape, 32, {}, unit));
    }
    staged_bias_.AfterReading();
  }

  void MultiplyBlocks(const Step& step, int64_t k, Address accumulator, Addend addend, UnitFlag flag) {
    const Fence fence(Fence::kL0 + shared_.l0_uses++ % plan_.l0_halves, HardEvent::M_MTE1);
    fence.BeforeWriting();
    const Address left = InL0(OperandFeed::kLeft, {step.row, k}), right = InL0(OperandFeed::kRight, {step.column, k});
    OrderPipes(HardEvent::MTE1_M);
    for (OperandFeed& feed : feeds_) feed.ReleaseAfter(k);

    const bool is_row = kind_.a.format == CubeFormat::VECTOR;
    const int64_t m = std::max<int64_t>(plan_.a.outer.LengthOf(step.row), is_row || !TakesOneRowForVector() ? 1 : 2);
    const int64_t n = plan_.b.outer.LengthOf(step.column);
    MatrixMultiply insn = {kind_.a.type,
                           accumulator,
                           left,
                           right,
                           static_cast<uint16_t>(m),
                           static_cast<uint16_t>(n),
                           static_cast<uint16_t>(plan_.k.LengthOf(k)),
                           addend,
                           OnChipAddress(Memory::kBias, 0),
                           flag};
    insn.aligns_k = !plan_.a.traits.k_is_inner;
    insn.takes_row = is_row;
    insn.rhs_type = kind_.b.type;
    if (kind_.is_scaled) {
      insn.lhs_scales = ScalesOf(left);
      insn.rhs_scales = ScalesOf(right);
    }
    if (kind_.sparse) insn.positions = SparsePositionsOf(right);
    IssueWithRegisters(insn);
    // The hardware orders only Mmads that are at least this large.
    if (m / kFractalEdge * (n / kFractalEdge) < 10) AscendC::PipeBarrier<PIPE_M>();
    fence.AfterReading();
  }

  const ProductKind& kind_;
  const Product& product_;
  const Plan& plan_;
  SharedBuffers& shared_;
  OperandFeed feeds_[2];
  BlockPlace held_[2][2] = {{{-1, -1}, {-1, -1}}, {{-1, -1}, {-1, -1}}};  ///< By the halves of L0A and of L0B.
  const Fence staged_bias_ = {Fence::kStagedBias, HardEvent::MTE1_MTE2},
              bias_table_ = {Fence::kBiasTable, HardEvent::M_MTE1};
};

/// Forgets what L1 held if another Matmul has run, or if the slots have changed size.
void TakeOver(const Plan& plan, Residency& residency) {
  const int64_t layout[] = {plan.a.outer.base, plan.b.outer.base, plan.k.base,
                            plan.a.outer_step, plan.b.outer_step, plan.a.k_step,
                            plan.b.k_step,     plan.a.l1_bytes(), plan.b.l1_bytes()};
  PipeState& pipe = CurrentPipe();
  SharedBuffers& shared = SharedBuffers::OfThisCore();
  const bool is_last_user = std::exchange(shared.last_user, &residency) == &residency;
  if (!is_last_user || !std::ranges::equal(layout, residency.layout)) {
    for (int place = 0; place < Fence::kCount; ++place) {
      if (place != Fence::kL0 && place != Fence::kL0 + 1) shared.flags[place].Lower(pipe);
    }
    if (shared.is_busy) OrderPipes(HardEvent::MTE1_MTE2);
    residency = {};
    std::ranges::copy(layout, residency.layout);
  }
  shared.is_busy = true;
}

void MultiplyAndStore(ModuleCall& call, const Work& work, Residency& residency) {
  const ProductKind& kind = *call.kind;
  const Product& product = call.product;
  const Plan plan(kind, product);
  ReserveBuffers(kind, plan);
  TakeOver(plan, residency);

  // A block that waits in L0C for another request may yet be added to, which a raised unit flag would forbid.
  SharedBuffers& shared = SharedBuffers::OfThisCore();
  const bool uses_unit_flags = kind.config.enUnitFlag && work.multiplies && work.stores && kind.store_c == nullptr &&
                               kind.modules.store == nullptr && plan.k.length != 0;
  if (std::exchange(shared.follows_unit_flags, uses_unit_flags) && !uses_unit_flags) OrderPipes(HardEvent::FIX_M);

  Multiplier multiplier(call, plan, residency);
  call.staged_scales = InSharedRegion(Memory::kL1) +
                       (plan.l1_bytes() - RoundUpTo(plan.b.outer.base, kFractalEdge) * int64_t{sizeof(uint64_t)});
  const auto target_of = [&](const Step& step) {
    // A block that is stored or added to later is in the accumulator that was taken last.
    if (work.multiplies && !work.accumulates) ++shared.l0c_uses;
    const int64_t half = shared.l0c_uses % plan.accumulators;
    if (work.multiplies) Fence(Fence::kL0C + half, HardEvent::FIX_M).BeforeWriting();
    const bool is_own = work.accumulator.memory == Memory::kL0C;
    return Target{step, half, is_own ? work.accumulator : InSharedRegion(Memory::kL0C) + half * plan.accumulator_bytes};
  };
  for (int64_t index = work.first_step, done = 0; index < work.end_step; ++index) {
    const Step step = plan.StepAt(index);
    if (!plan.Includes(step)) continue;
    const std::optional<Step> partner =
        index + 1 < work.end_step && !work.accumulates ? plan.PartnerOf(index) : std::nullopt;
    const Target both[] = {target_of(step), partner ? target_of(*partner) : Target{}};
    const std::span targets(both, partner ? 2 : 1);
    if (partner) ++index;
    if (work.multiplies) multiplier.Multiply(targets, work.accumulates, uses_unit_flags);
    if (!work.stores) {
      AscendC::PipeBarrier<PIPE_M>();
      continue;
    }
    if (!uses_unit_flags) OrderPipes(HardEvent::M_FIX);
    for (const Target& target : targets) {
      StoreBlock(call, {plan, target.step, done++, target.accumulator, uses_unit_flags}, work.to);
      if (!uses_unit_flags) Fence(Fence::kL0C + target.half, HardEvent::FIX_M).AfterReading();
    }
  }
}

}  // namespace

void Apply(Hf32Setting setting) {
  CubeRegisters& registers = CurrentCore().cube;
  registers.hf32 = setting.enabled;
  registers.hf32_ties_to_zero = setting.ties_to_zero;
}

void ReserveBuffers(const ProductKind& kind, const Plan& plan, int64_t spare_bytes) {
  const bool has_room =
      spare_bytes != 0 && plan.l1_bytes() + spare_bytes <= UnusedMemory(AscendC::TPosition::A1).dataLen;
  GrowSharedRegion(AscendC::TPosition::A1, plan.l1_bytes() + (has_room ? spare_bytes : 0));
  if (kind.c.memory != Memory::kL0C) GrowSharedRegion(AscendC::TPosition::CO1, plan.l0c_bytes());
}

void Perform(Connection& connection, const Product& product, const Work& work) {
  const OriginScope origin(Origin::kMatmul);
  ModuleCall call = {.kind = connection.kind,
                     .product = product,
                     .modules = reinterpret_cast<std::byte*>(&connection) + connection.modules_offset,
                     .sub_block = work.to.sub_block};
  if (work.multiplies || work.stores) MultiplyAndStore(call, work, connection.residency);
  for (const auto& operand : call.kind->modules.operands) {
    if (work.ends_product && operand.end != nullptr) operand.end(call);
  }
}

}  // namespace belay::detail::gemm
