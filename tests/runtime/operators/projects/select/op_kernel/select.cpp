#include "kernel_operator.h"
#include "select_key.h"

static_assert(std::is_same_v<TypeFromId<C_DT_INT16>::type, int16_t>);

__BLOCK_LOCAL__ __inline__ uint32_t kept;

template <typename T, bool kNegates>
__global__ __aicore__ void select(GM_ADDR x, GM_ADDR limit, GM_ADDR total, GM_ADDR y, GM_ADDR count, GM_ADDR total_out,
                                  GM_ADDR shapes, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  for (int64_t i = 0; i < plan.length; ++i) {
    const T value = reinterpret_cast<__gm__ T*>(x)[i];
    if (value > plan.limit) reinterpret_cast<__gm__ T*>(y)[kept++] = kNegates ? -value : value;
  }
  *reinterpret_cast<__gm__ int32_t*>(count) = kept;
  *reinterpret_cast<__gm__ int32_t*>(total_out) += kept;
  reinterpret_cast<__gm__ uint64_t*>(shapes)[0] = 1;
  reinterpret_cast<__gm__ uint64_t*>(shapes)[1] = kept;
  AscendC::GlobalTensor<uint64_t> any;
  any.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t*>(shapes));
  AscendC::DataCacheCleanAndInvalid<uint64_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(any);
}
