#include "benchmarks/direct_add.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "benchmarks/direct_add.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void AddFloats(float* sum, const float* x, const float* y, size_t count) {
  const hn::ScalableTag<float> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d))
    hn::StoreU(hn::Add(hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, sum + i);
}

void AddHalves(_Float16* sum, const _Float16* x, const _Float16* y, size_t count) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> narrow;
  const auto load = [&](const _Float16* from) {
    return hn::PromoteTo(d, hn::LoadU(narrow, reinterpret_cast<const hwy::float16_t*>(from)));
  };
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(hn::DemoteTo(narrow, hn::Add(load(x + i), load(y + i))), narrow,
               reinterpret_cast<hwy::float16_t*>(sum + i));
  }
}

}  // namespace belay::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::bench {

HWY_EXPORT(AddFloats);
HWY_EXPORT(AddHalves);

void DirectAdd(float* sum, const float* x, const float* y, size_t count) {
  HWY_DYNAMIC_DISPATCH(AddFloats)(sum, x, y, count);
}
void DirectAdd(_Float16* sum, const _Float16* x, const _Float16* y, size_t count) {
  HWY_DYNAMIC_DISPATCH(AddHalves)(sum, x, y, count);
}

}  // namespace belay::bench
#endif
