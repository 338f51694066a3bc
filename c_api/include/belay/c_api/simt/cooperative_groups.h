// Groups of threads as objects: a block, a tile of it, or the lanes that are active together.
#pragma once

#include "belay/c_api/simt/bits.h"
#include "belay/c_api/simt/threads.h"

namespace cooperative_groups {

enum class group_type : unsigned { thread_block_type, tiled_group_type, coalesced_group_type };

/// The device keeps the barriers of tiles wider than a warp here. Belay keeps them itself.
template <unsigned MaxBlockSize = 1024>
struct alignas(8) block_tile_memory {
  static_assert(MaxBlockSize != 0 && MaxBlockSize <= 2048 && MaxBlockSize % warpSize == 0,
                "MaxBlockSize is a multiple of 32, up to 2048");
  unsigned char storage[40 + MaxBlockSize / 4];
};

class coalesced_group;

/// Either some lanes of one warp, or an aligned run of whole warps.
class thread_group {
 public:
  /// Both give the number of threads in the group.
  ///@{
  unsigned long long size() const { return lanes_ != 0 ? __popc(lanes_) : threads_; }
  unsigned long long num_threads() const { return size(); }
  ///@}
  /// Gives this thread's index in the group.
  unsigned long long thread_rank() const {
    return lanes_ != 0 ? __popc(lanes_ & lanemask_lt()) : belay::detail::ThreadRank() % threads_;
  }
  /// Says whether the group is a block, a tile, or lanes that are active together.
  group_type get_type() const { return type_; }

  /// Waits for every thread of the group, and orders their accesses to memory.
  void sync() const {
    if (lanes_ != 0) {
      belay::detail::Converge(0);
      return;
    }
    belay::detail::SyncThreads(type_ == group_type::thread_block_type ? 0 : threads_);
  }

 protected:
  explicit thread_group(uint32_t block_threads) : type_(group_type::thread_block_type), threads_(block_threads) {}
  thread_group(group_type type, uint32_t lanes) : type_(type), lanes_(lanes) {}

  /// The calling thread's run of `count` threads of `parent`.
  thread_group(const thread_group& parent, uint32_t count)
      : type_(parent.type_ == group_type::coalesced_group_type ? parent.type_ : group_type::tiled_group_type),
        threads_(count),
        index_(count == 0 ? 0 : parent.thread_rank() / count),
        siblings_(count == 0 ? 0 : (parent.size() + count - 1) / count) {
    if (count == 0 || (count & (count - 1)) != 0)
      belay::detail::Fail(belay::detail::FindingKind::kBadParameter,
                          "a tile has %u threads, which is not a power of two", count);
    const uint32_t first = index_ * count;
    for (uint32_t rank = first; count <= warpSize && rank < first + count && rank < parent.size(); ++rank)
      lanes_ |= 1U << parent.LaneOf(rank);
  }

  uint32_t LaneOf(uint32_t rank) const {
    uint32_t rest = lanes_;
    for (; rest != 0 && rank != 0; --rank) rest &= rest - 1;
    return lanes_ != 0 ? __ffs(rest) - 1 : rank % warpSize;
  }

  /// From the thread of that rank, or from the caller itself if there is none.
  template <typename T>
  T Read(T value, uint64_t rank) const {
    using belay::detail::Scalar;
    if (rank >= size()) rank = thread_rank();
    if (lanes_ != 0) return belay::detail::simt::ShuffleFrom(value, LaneOf(rank));
    const T result = Scalar{belay::detail::ShareAcrossWarps(Scalar::Of(value).bits, threads_)[rank]}.template As<T>();
    sync();
    return result;
  }

  bool HoldsForAny(bool predicate) const {
    if (lanes_ != 0) return (asc_ballot(predicate) & lanes_) != 0;
    const uint64_t* votes = belay::detail::ShareAcrossWarps(predicate, threads_);
    for (uint32_t rank = 0; rank < threads_; ++rank) predicate = predicate || votes[rank] != 0;
    sync();
    return predicate;
  }

  friend thread_group tiled_partition(const thread_group& parent, unsigned tilesz);

  group_type type_;
  uint32_t lanes_ = 0;
  uint32_t threads_ = 0;
  uint32_t index_ = 0, siblings_ = 1;
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(num_threads()) {}

  /// Waits for every thread of the block, as asc_syncthreads does.
  static void sync() { asc_syncthreads(); }
  /// Gives this thread's index in the block, with x running fastest.
  static unsigned thread_rank() { return belay::detail::ThreadRank(); }
  /// Both give the number of threads in the block.
  ///@{
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  ///@}
  /// These give blockIdx and threadIdx.
  ///@{
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  ///@}
  /// Both give blockDim.
  ///@{
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
  ///@}
};

/// What tiles and coalesced groups have in common. Ranks count within the group.
class tiled_group : public thread_group {
 public:
  /// These give the group's index among those that its parent was cut into, and their number.
  ///@{
  unsigned meta_group_rank() const { return index_; }
  unsigned meta_group_size() const { return siblings_; }
  ///@}

  /// Gives the value that the thread of rank `src_rank` passes.
  template <typename T>
  T shfl(T var, int src_rank) const {
    return Read(var, static_cast<unsigned>(src_rank) % size());
  }
  /// These give the value of the thread `delta` ranks below or above, or the caller's own if there is none.
  ///@{
  template <typename T>
  T shfl_up(T var, unsigned delta) const {
    return Read(var, thread_rank() - delta);
  }
  template <typename T>
  T shfl_down(T var, unsigned delta) const {
    return Read(var, thread_rank() + delta);
  }
  ///@}

  /// These say whether the predicate holds for any, or for all, of the group's threads.
  ///@{
  int any(int predicate) const { return HoldsForAny(predicate != 0); }
  int all(int predicate) const { return !HoldsForAny(predicate == 0); }
  ///@}

  /// Gives a bit for each rank whose predicate holds. A group that is wider than a warp stops the launch.
  unsigned ballot(int predicate) const {
    const uint32_t votes = VotesOf(predicate != 0);
    uint32_t by_rank = 0;
    for (uint32_t rest = lanes_, rank = 0; rest != 0; rest &= rest - 1, ++rank)
      by_rank |= (votes >> (__ffs(rest) - 1) & 1) << rank;
    return by_rank;
  }

 protected:
  using thread_group::thread_group;

  uint32_t VotesOf(bool predicate) const {
    if (lanes_ == 0) belay::detail::Fail(belay::detail::FindingKind::kBadParameter, "the group is wider than a warp");
    return asc_ballot(predicate) & lanes_;
  }

  friend coalesced_group binary_partition(const tiled_group& g, bool pred);
};

class coalesced_group : public tiled_group {
  using tiled_group::tiled_group;
  friend coalesced_group coalesced_threads();
  friend coalesced_group tiled_partition(const coalesced_group& parent, unsigned tilesz);
  friend coalesced_group binary_partition(const tiled_group& g, bool pred);

  explicit coalesced_group(uint32_t lanes) : tiled_group(group_type::coalesced_group_type, lanes) {}
  coalesced_group(const coalesced_group& parent, uint32_t count) : tiled_group(parent, count) {}
};

template <unsigned Size, typename ParentT = void>
class thread_block_tile : public tiled_group {
 public:
  static_assert(Size != 0 && Size <= 2048 && (Size & (Size - 1)) == 0, "Size is a power of two, up to 2048");

  explicit thread_block_tile(const thread_group& parent) : tiled_group(parent, Size) {}
  template <typename OtherParent>
  thread_block_tile(const thread_block_tile<Size, OtherParent>& other) : tiled_group(other) {}

  /// Both give the number of threads in the tile.
  ///@{
  static constexpr unsigned long long size() { return Size; }
  static constexpr unsigned long long num_threads() { return Size; }
  ///@}
  /// Gives this thread's index in the tile.
  static unsigned long long thread_rank() { return belay::detail::ThreadRank() % Size; }

  /// Gives the value of the thread whose rank is this one's, with the bits of `lane_mask` inverted.
  template <typename T>
  T shfl_xor(T var, unsigned lane_mask) const {
    return Read(var, thread_rank() ^ lane_mask);
  }
};

/// Gives the group of all threads of the block.
inline thread_block this_thread_block() { return {}; }

template <unsigned MaxBlockSize>
thread_block this_thread_block(block_tile_memory<MaxBlockSize>& /*scratch*/) {
  belay::detail::CheckRange("the number of threads", thread_block::size(), 1, MaxBlockSize);
  return {};
}

/// Gives the group of the lanes of this warp that are active here.
inline coalesced_group coalesced_threads() { return coalesced_group(asc_activemask()); }

/// Cuts a group into tiles, and gives the calling thread's. A size that is given at run time is at most 32.
template <unsigned Size, typename ParentT>
thread_block_tile<Size, ParentT> tiled_partition(const ParentT& g) {
  return thread_block_tile<Size, ParentT>(static_cast<const thread_group&>(g));
}

inline thread_group tiled_partition(const thread_group& parent, unsigned tilesz) {
  belay::detail::CheckRange("tilesz", tilesz, 1, warpSize);
  return {parent, tilesz};
}

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned tilesz) {
  belay::detail::CheckRange("tilesz", tilesz, 1, warpSize);
  return {parent, tilesz};
}

/// Gives the threads of `g` that pass the same `pred`.
inline coalesced_group binary_partition(const tiled_group& g, bool pred) {
  const uint32_t votes = g.VotesOf(pred);
  coalesced_group side(pred ? votes : g.lanes_ & ~votes);
  side.index_ = pred;
  side.siblings_ = 2;
  return side;
}

}  // namespace cooperative_groups
