// Each core reads and writes global memory through its own data cache, which no other core and no copy sees.
#pragma once

#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/language/core_intrinsics.h"

/// Some kernels define the variable g_opSystemRunCfg, through which the device's runtime tells them how to bypass L2.
struct OpSystemRunCfg {
  uint64_t l2Cacheoffset;
};

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE = 0, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL = 0, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

/// Writes back and drops the 64-byte line that holds the start of `dst`, or every line.
template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
  dcci(dst.GetPhyAddr(), static_cast<uint64_t>(entireType), static_cast<uint64_t>(dcciDst));
}

template <typename T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>& dst) {
  dcci(belay::detail::AddressOf(dst).host, static_cast<uint64_t>(entireType), static_cast<uint64_t>(dcciDst));
}

/// Stores an integer straight to global memory, past the data cache, so that another core can poll it.
template <typename T>
void WriteGmByPassDCache(T* addr, T value) {
  static_assert(Std::is_integral_v<T>, "WriteGmByPassDCache takes only integers");
  belay::detail::Publish(addr, value);
}

/// Loads an integer straight from global memory, past the data cache. The checker takes this read as a poll.
template <typename T>
T ReadGmByPassDCache(T* addr) {
  static_assert(Std::is_integral_v<T>, "ReadGmByPassDCache takes only integers");
  return belay::detail::ReadPublished(addr);
}

/// These prefetch data and instructions. That changes no result, and here it is finished at once.
///@{
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*src*/, T /*cacheOffset*/) {}
inline void ICachePreLoad(int64_t /*preFetchLen*/) {}
///@}
/// Gives 0, which says that no prefetch is under way.
inline int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC

/// Is ICachePreLoad.
#define PRELOAD(len) AscendC::ICachePreLoad(len)
