// The calls of a Matmul, compiled once for all types and configurations.
#pragma once

#include "belay/adv_api/matmul/detail/connection.h"

namespace belay::detail::gemm {

/// Local operands are named whole, since those in UB reach the cube core through global memory.
struct LocalOperand {
  Address at;
  uint32_t bytes;
};

/// Where results go on the chip, with the two options of a Destination.
struct LocalDestination {
  LocalOperand tensor;
  uint8_t atomic = 0;
  bool sequential = false;
};

struct BatchShape {
  uint32_t a, b;
  uint32_t a_stride = 0, b_stride = 0;  ///< In elements; 0 for what the layout implies.
  bool accumulates = false;
};

struct IterateOptions {
  bool is_asynchronous = false;  ///< With a workspace, the cube core goes on to compute every block into it.
  bool accumulates = false;      ///< The block is added to what L0C holds.
  Address accumulator = {};      ///< Is in L0C if the kernel manages that memory itself.
};

/// The global memory in which asynchronous calls leave their results, one after another.
class ResultQueue {
 public:
  void SetStart(Address start) { start_ = start; }
  Address start() const { return start_; }
  bool has_memory() const { return start_.host != nullptr; }

  void Rewind() { taken_ = 0; }
  /// The place of the next result, where each takes `bits`.
  Address Take(int64_t bits) { return start_ + taken_++ * bits / 8; }

 private:
  Address start_;
  int64_t taken_ = 0;
};

/// Remembers what the kernel has set, and turns each call that computes into work on base blocks. It does not know
/// which core does that work: its CubeLink decides.
class BELAY_EXPORT MatmulObject {
 public:
  MatmulObject(const ProductKind& kind, const CubeLink& link) : connection_{&kind, &link} {}

  BELAY_API void Init(const CubeTiling& tiling) noexcept;
  BELAY_API void SetInput(InputMatrix Product::* which, Address at, bool transposed) noexcept;
  /// Returns an address of the operand that the cube core can read.
  BELAY_API Address Share(const LocalOperand& operand) noexcept;
  BELAY_API void SetBias(Address at) noexcept;
  /// -1 keeps a length.
  BELAY_API void SetShape(int32_t m, int32_t n, int32_t k) noexcept;
  /// Sets the mode of the cube core, and so of every later product there.
  BELAY_API void SetHf32(bool enabled, int32_t rounding) noexcept;
  void SetWorkspace(const void* start) { results_.SetStart(AddressOfPointer(Memory::kGlobal, start)); }

  BELAY_API bool Iterate(const IterateOptions& options) noexcept;
  BELAY_API void GetBlock(const Destination& to, Waiting waiting) noexcept;
  BELAY_API void GetBlock(const LocalDestination& to, Waiting waiting) noexcept;
  /// Waits for the next of the results that an asynchronous call leaves in the workspace, `elements` apart.
  BELAY_API Address NextInWorkspace(int64_t elements) noexcept;
  BELAY_API void IterateAll(const Destination& to, Waiting waiting) noexcept;
  BELAY_API void IterateAll(const LocalDestination& to) noexcept;
  BELAY_API void IterateBatch(const Destination& to, const BatchShape& batch, Waiting waiting) noexcept;
  BELAY_API void IterateBatch(const LocalDestination& to, const BatchShape& batch) noexcept;
  /// Computes `count` batches into the workspace. With kNever, NextInWorkspace waits for each batch.
  BELAY_API void IterateBatches(uint32_t count, bool sequential, const BatchShape& batch, Waiting waiting) noexcept;
  /// Waits for the oldest call that was left for later.
  BELAY_API void WaitForOne() noexcept;
  /// Copies results from global memory to UB. With kNow, the vector unit is ordered after the copy.
  BELAY_API void Fetch(const LocalOperand& to, Address from, Waiting waiting) noexcept;
  /// Stops the launch unless L0C can hold this many whole results of a batch.
  BELAY_API void RequireRoomForResults(int32_t count) noexcept;
  BELAY_API void End() noexcept;

  Connection& connection() { return connection_; }

  Product product;

 private:
  static constexpr int64_t kBeforeFirstStep = -1;

  const ProductKind& kind() const { return *connection_.kind; }
  const CubeLink& link() const { return *connection_.link; }

  /// Whether calls have an effect on this core. It stops the launch if the object is not ready for them.
  bool Computes() const;
  void ComputeAllIntoWorkspace(bool accumulates);
  /// Has `compute` store to `to`, by way of global memory if that is in UB and the cube core cannot reach it.
  template <typename Compute>
  void ComputeInto(const LocalDestination& to, Waiting waiting, Compute compute);

  Connection connection_;
  ResultQueue results_;
  bool has_tiling_ = false;
  bool runs_ahead_ = false;          ///< Every block is being computed into the workspace.
  int64_t step_ = kBeforeFirstStep;  ///< The last block that Iterate computed.
};

}  // namespace belay::detail::gemm
