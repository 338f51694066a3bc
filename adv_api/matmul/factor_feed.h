// Brings the blocks of one factor from global memory, through L1, to L0A or L0B.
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

/// Copies a row from global memory to L1, and pads it to whole blocks.
void LoadRow(Address dst, Address src, int64_t bytes);

class FactorFeed {
 public:
  enum Side : uint8_t { kLeft, kRight };

  FactorFeed(Side side, const ProductKind& kind, const Product& product, const Plan& plan, Address l1,
             Residency& residency);
  ~FactorFeed();

  /// Loads the block unless L1 holds it. MTE1 is ordered after that.
  BlockInL1 Stage(int64_t outer, int64_t k);
  void Feed(const BlockInL1& block, Address l0) const;

 private:
  /// Makes the slot of this step the current one.
  L1Slot& SlotFor(int64_t outer_step, int64_t k_step);
  int64_t StripRows(int64_t outer, int64_t k) const;
  void Load(const BlockInL1& piece) const;
  void LoadPositions(const BlockInL1& piece) const;
  void FeedFractals(const BlockInL1& block, Address l0) const;
  void FeedTransposedFloats(const BlockInL1& block, Address l0) const;

  const Side side_;
  const Product& product_;
  const Factor& factor_;
  const FactorPlan& plan_;
  const Cutting k_;
  const CubeFormat format_;
  const bool sparse_product_;
  const LoadCallback callback_;
  const Address l1_;
  L1Slot* const slots_;
  uint8_t& current_;
  bool current_was_read_ = false;
  Fence fences_[2] = {Fence(AscendC::HardEvent::MTE1_MTE2), Fence(AscendC::HardEvent::MTE1_MTE2)};
};

}  // namespace belay::detail::gemm
