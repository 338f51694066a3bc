#include "runtime/operators/kernel_cache.h"

#include <fmt/format.h>

#include "runtime/compiler/cache/cache.h"
#include "runtime/operators/cpu/build.h"

namespace belay::operators {

const LoadedKernel& KernelCache::Get(const KernelVariant& variant) {
  const std::lock_guard lock(mutex_);
  if (!loaded_.contains(variant)) {
    const auto load = signature_.runs_on_cpu ? LoadCpuKernel : LoadKernel;
    compiler::RetryIfEntriesVanish(
        [&] { loaded_.emplace(variant, load(signature_, variant, find_source_(), on_compile_)); });
  }
  return loaded_.at(variant);
}

void KernelCache::CountLaunch(const KernelVariant& variant) {
  if (ProcessSettings().cover.empty() || signature_.runs_on_cpu) return;
  const std::lock_guard lock(mutex_);
  const std::set<uint64_t>& keys = loaded_.at(variant).declared_keys;
  const auto [counters, is_new] = key_counters_.try_emplace(variant);
  if (is_new) {
    std::string table;
    uint32_t count = 0;
    for (const uint64_t key : keys) table += fmt::format("K {} {} {}\n", count++, key, signature_.type);
    counters->second = {.table = table.c_str(), .counter_count = count};
    belay_register_coverage(&counters->second);
    counters->second.table = nullptr;
  }
  belay_count(&counters->second, std::distance(keys.begin(), keys.find(variant.key)));
}

}  // namespace belay::operators
