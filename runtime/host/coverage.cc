#include "belay/host/coverage.h"

#include <atomic>
#include <mutex>

#include "runtime/base/assert.h"
#include "runtime/host/process_report.h"
#include "runtime/report/coverage_counts.h"

void belay_register_coverage(BelayCoverageUnit* unit) {
  using namespace belay;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (unit->counters != nullptr || ProcessSettings().cover.empty()) return;
  // The program may change its folder later.
  static const std::filesystem::path folder = std::filesystem::absolute(ProcessSettings().cover);
  detail::ProcessReport::Get();
  try {
    std::atomic_ref(unit->counters).store(detail::MapCounters(folder, unit->table, unit->counter_count));
  } catch (const std::runtime_error& error) {
    RefuseSettings(error.what());
  }
}

void belay_count(BelayCoverageUnit* unit, uint32_t counter) {
  if (belay::ProcessSettings().cover.empty()) return;
  BELAY_ASSERT(counter < unit->counter_count);
  if (std::atomic_ref(unit->counters).load() == nullptr) belay_register_coverage(unit);
  std::atomic_ref(unit->counters[counter]).fetch_add(1, std::memory_order_relaxed);
}
