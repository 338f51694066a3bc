// The calls of a Matmul, compiled once for all types and configurations.
#pragma once

#include "belay/adv_api/matmul/detail/product.h"

namespace belay::detail::gemm {

struct Work;

/// Local operands are named whole, since those in UB reach the cube core through global memory.
struct LocalOperand {
  Address at;
  uint32_t bytes;
};

struct BatchShape {
  uint32_t a, b;
  uint32_t a_stride = 0, b_stride = 0;  ///< In elements; 0 for what the layout implies.
  bool accumulates = false;
};

class BELAY_EXPORT MatmulCore {
 public:
  enum class Role : uint8_t {
    kDirect,        ///< Computes on a cube core, and does nothing on a vector core.
    kUnregistered,  ///< The same, except that on a vector core it is a mistake.
    kClient,        ///< Sends requests to the cube core.
    kServed,        ///< Is the cube core's side of clients. The kernel's own calls on it do nothing.
    kDualMaster,    ///< Both kinds of core make the calls, and meet in IterateAll.
  };

  /// When a call that computes returns.
  enum class Waiting : uint8_t { kNow, kLater, kNever };

  MatmulCore(const ProductKind& kind, Role role) : kind_(&kind), role_(role) {}

  BELAY_API void Init(const CubeTiling& tiling) noexcept;
  BELAY_API void SetFactor(Factor Product::* which, Address at, bool transposed) noexcept;
  /// An address of the operand that the cube core can read.
  BELAY_API Address Share(const LocalOperand& operand) noexcept;
  BELAY_API void SetBias(Address at) noexcept;
  /// -1 keeps a length.
  BELAY_API void SetShape(int32_t m, int32_t n, int32_t k) noexcept;
  void SetWorkspace(const void* start) { workspace_ = AddressOfPointer(Memory::kGlobal, start); }

  /// `accumulator` is null unless the kernel manages L0C.
  BELAY_API bool Iterate(bool sync, bool accumulates, const Address* accumulator) noexcept;
  BELAY_API void GetBlock(const Destination& to, bool sync) noexcept;
  BELAY_API void GetBlock(const LocalOperand& to, uint8_t atomic, bool sequential, bool sync) noexcept;
  /// The next of the results that an asynchronous call leaves in the workspace, `elements` apart.
  BELAY_API Address NextInWorkspace(int64_t elements) noexcept;
  BELAY_API void IterateAll(const Destination& to, Waiting waiting) noexcept;
  BELAY_API void IterateAll(const LocalOperand& to, uint8_t atomic) noexcept;
  BELAY_API void IterateBatch(const Destination& to, const BatchShape& batch, Waiting waiting) noexcept;
  BELAY_API void IterateBatch(const LocalOperand& to, uint8_t atomic, bool sequential,
                              const BatchShape& batch) noexcept;
  /// With kNever, NextInWorkspace waits for each batch.
  BELAY_API void IterateBatches(uint32_t count, bool sequential, const BatchShape& batch, Waiting waiting) noexcept;
  /// Waits for the oldest call that was left for later.
  BELAY_API void WaitForOne() noexcept;
  /// Copies results from global memory to UB.
  BELAY_API void Fetch(const LocalOperand& to, Address from, bool sync) noexcept;
  BELAY_API void End() noexcept;

  Product product;

 private:
  friend class MatmulSession;

  bool Computes() const;
  void Submit(const Product& operands, const Work& work, Waiting waiting);
  void SubmitBatches(int64_t count, const Destination& to, const BatchShape& batch, Waiting after_each,
                     Waiting after_last);
  void WaitForAll();
  /// Orders the next request after what the vector cores that it may write to have done with their UB.
  void ReleaseUb() const;
  /// Has `compute` store to `to`, by way of global memory if that is in UB and the cube core cannot reach it.
  template <typename Compute>
  void ComputeInto(const LocalOperand& to, uint8_t atomic, bool sync, Compute compute);

  const ProductKind* kind_;
  Role role_;
  uint8_t index_ = 0;  ///< Among the objects registered together.
  bool has_tiling_ = false;
  bool holds_cube_ = false;   ///< A block waits in L0C, so the cube core serves nobody else.
  bool runs_ahead_ = false;   ///< Every block is being computed into the workspace.
  bool unconfirmed_ = false;  ///< The cube core may still be at work on a request that has no reply.
  uint32_t replies_due_ = 0;
  int64_t step_ = -1;  ///< The last block that Iterate computed.
  Address workspace_;
  int64_t results_taken_ = 0;
  Residency residency_;
};

/// What REGIST_MATMUL_OBJ leaves in scope. A cube core serves its vector cores until each of theirs has ended.
class BELAY_EXPORT MatmulSession {
 public:
  static constexpr uint32_t kMostObjects = 8;

  BELAY_API MatmulSession(void* workspace, bool cube_only) noexcept;
  BELAY_API ~MatmulSession();
  MatmulSession(const MatmulSession&) = delete;
  MatmulSession& operator=(const MatmulSession&) = delete;

  BELAY_API void Add(MatmulCore& object) noexcept;
  /// Returns whether this core has nothing more to do in the kernel.
  BELAY_API bool Start() noexcept;

 private:
  void Serve();

  MatmulCore* objects_[kMostObjects] = {};
  uint32_t count_ = 0;
  MatmulCore::Role role_;
};

}  // namespace belay::detail::gemm
