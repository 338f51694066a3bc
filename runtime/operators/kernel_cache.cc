#include "runtime/operators/kernel_cache.h"

#include "runtime/compiler/cache/cache.h"

namespace belay::operators {

KernelLauncher KernelCache::Get(const KernelVariant& variant) {
  const std::lock_guard lock(mutex_);
  if (!loaded_.contains(variant)) {
    compiler::RetryIfEntriesVanish(
        [&] { loaded_.emplace(variant, LoadKernel(signature_, variant, find_source_(), on_compile_)); });
  }
  return loaded_.at(variant);
}

}  // namespace belay::operators
