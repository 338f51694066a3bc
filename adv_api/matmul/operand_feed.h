// Brings the blocks of one operand from global memory, through L1, to L0A or L0B.
#pragma once

#include "adv_api/matmul/fence.h"
#include "adv_api/matmul/plan.h"

namespace belay::detail::gemm {

/// A base block within a matrix in L1: strips of 32 bytes a row.
struct BlockInL1 {
  Address matrix;
  int64_t strip_rows;
  int64_t first_outer, first_k;
  int64_t outer, k;
};

/// An address that either kind of core made, as the cube core sees it.
inline Address OnCubeCore(Address at) {
  if (at.memory == Memory::kGlobal) return at;
  return {OnChipAddress(at.memory, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(at.host))).host, at.buffer_end,
          at.memory, true};
}

/// Whether Mmad cannot be told that a single row of A lies in fractals.
inline bool TakesOneRowForVector() { return !CurrentCore().chip().can_disable_gemv; }

/// Copies a row from global memory to L1, and pads it to whole blocks.
void LoadRow(Address dst, Address src, int64_t bytes);

class OperandFeed {
 public:
  enum Side : uint8_t { kLeft, kRight };

  OperandFeed(Side side, const ModuleCall& call, const Plan& plan, Address l1, Residency& residency);

  /// Whether a module of the policy's own brings this operand to L1.
  bool has_module() const { return call_.kind->modules.operands[side_].load != nullptr; }

  /// Loads the block unless L1 holds it. MTE1 is ordered after that.
  BlockInL1 Stage(int64_t outer, int64_t k);
  /// Starts to load the slot that follows the one of block `outer`, if each holds all of K and there are two.
  void Preload(int64_t outer);
  void Feed(const BlockInL1& block, Address l0) const;
  /// Gives the module its tile back, if block `k` was the last of that.
  void ReleaseAfter(int64_t k);
  /// For a module: copies a tile of any size from global memory.
  void LoadTile(Address dst, const ModuleTile& tile) const;

 private:
  int64_t batch_offset() const { return input_.batch.index * input_.batch.pitch; }
  Fence FenceOf(int64_t slot) const { return {Fence::kSlots + 2 * side_ + slot, AscendC::HardEvent::MTE1_MTE2}; }
  L1Slot::Key KeyOf(int64_t outer, int64_t k) const;
  /// Whether `slot` is for the step of this block.
  bool Holds(int64_t slot, int64_t outer, int64_t k) const;
  /// Gives `slot` to the step of this block. It is then empty, unless it was already for that step.
  void Claim(int64_t slot, int64_t outer, int64_t k);
  /// The piece of `slot` that holds the block, with its place in the whole operand. Starts its copy if that is due.
  BlockInL1 Fetch(int64_t slot, int64_t outer, int64_t k);
  BlockInL1 AskModule(int64_t outer, int64_t k);
  void ReleaseTile();
  int64_t StripRows(int64_t outer, int64_t k) const;
  void Load(const BlockInL1& piece) const;
  void LoadPositions(const BlockInL1& piece) const;
  void FeedFractals(const BlockInL1& block, Address l0) const;
  void FeedTransposedFloats(const BlockInL1& block, Address l0) const;

  const Side side_;
  const ModuleCall& call_;
  const Product& product_;
  const InputMatrix& input_;
  const OperandPlan& plan_;
  const Cutting k_;
  const CubeFormat format_;
  const bool sparse_product_;
  const LoadCallback callback_;
  const Address l1_;
  L1Slot* const slots_;
  uint8_t& current_;
  bool& current_was_read_;
  /// What the module has loaded and not yet been given back.
  std::optional<std::pair<ModuleTile, BlockInL1>> borrowed_;
};

}  // namespace belay::detail::gemm
