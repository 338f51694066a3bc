// Stands in for libaicpu_sharder.so, through which opbase's framework shares a loop among the AI CPU's cores. The
// shards run one after another on the kernel's own thread, where the checker sees them.
#include <algorithm>
#include <cstdint>
#include <functional>

/// Several, so that kernels take the paths that divide their work. The number is not that of any one part.
extern "C" uint32_t GetCPUNum() { return 6; }

/// No shard but the last is smaller than `least_per_shard`.
extern "C" void ParallelFor(int64_t total, int64_t least_per_shard, const std::function<void(int64_t, int64_t)>& work) {
  const int64_t cores = GetCPUNum();
  const int64_t per_shard = std::max(least_per_shard, (total + cores - 1) / cores);
  for (int64_t start = 0, count = 0; start < total; start += count) {
    count = std::min(per_shard, total - start);
    work(start, start + count);
  }
}
