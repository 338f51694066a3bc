#include "runtime/core/launch_context.h"

#include <algorithm>

#include "runtime/core/access_runs.h"

namespace belay::detail {

LaunchContext::LaunchContext(const LaunchPlan& plan, const AllocationMap& memory, std::vector<CoreObserver*> observers)
    : plan_(plan), memory_(memory), allocations_(memory.index()), observers_(std::move(observers)) {
  for (CoreObserver* observer : observers_) {
    needs_.one_thread |= observer->needs().one_thread;
    needs_.every_access |= observer->needs().every_access;
    needs_.skips_faults |= observer->needs().skips_faults;
    for (size_t control = 0; control < observers_by_control_.size(); ++control) {
      if (observer->interests().Contains(control)) observers_by_control_[control].push_back(observer);
    }
  }
  // Another rank's checker may look at any access as soon as it is made.
  if (needs_.every_access && needs_.one_thread && plan.peers == nullptr) access_runs_ = std::make_unique<AccessRuns>();
}

LaunchContext::~LaunchContext() = default;

Mailbox& LaunchContext::mailbox(uint32_t block) {
  std::call_once(mailboxes_made_, [this] { mailboxes_.resize(plan_.blocks); });
  return mailboxes_[block];
}

CrossCoreFlags& LaunchContext::cross_core_flags() {
  std::call_once(cross_core_flags_made_, [this] { cross_core_flags_.emplace(plan_.blocks, plan_.ratio); });
  return *cross_core_flags_;
}

const Segment* LaunchContext::FindProgramData(const void* start, size_t bytes) {
  const auto address_of = [](const Segment& segment) { return static_cast<const void*>(segment.bytes.data()); };
  std::call_once(segments_made_, [&] {
    segments_ = LoadedSegments();
    std::ranges::sort(segments_, {}, address_of);
  });
  const auto later = std::ranges::upper_bound(segments_, start, {}, address_of);
  return later != segments_.begin() && std::prev(later)->Contains(start, bytes) ? &*std::prev(later) : nullptr;
}

}  // namespace belay::detail
