#include "runtime/device/deadlock_report.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "runtime/core/core.h"

namespace belay::detail {
namespace {

/// Cores that wait at one place for one thing.
struct Waiters {
  CallStack calls;
  std::string activity;
  CorePlace first;
  size_t others = 0;
};

std::vector<Waiters> GroupWaiters(std::span<Task* const> stuck) {
  std::vector<const Core*> cores;
  for (const Task* task : stuck) cores.push_back(static_cast<const Core*>(task));
  std::ranges::sort(cores, {}, [](const Core* core) { return std::tuple(core->place.kind, core->place.index()); });
  std::vector<Waiters> groups;
  for (const Core* core : cores) {
    const CallStack calls = core->SuspendedCalls();
    const std::string activity = core->state() == Task::State::kWaiting ? "waits for " + core->condition().Describe()
                                                                        : "spins on memory that no core changes";
    const auto same = std::ranges::find_if(
        groups, [&](const Waiters& group) { return group.calls == calls && group.activity == activity; });
    if (same != groups.end()) {
      ++same->others;
    } else {
      groups.push_back({calls, activity, core->place});
    }
  }
  return groups;
}

/// The started cores that are not stuck.
std::vector<CorePlace> FinishedCores(CoreRatio ratio, uint32_t started_blocks, std::span<Task* const> stuck) {
  std::set<std::pair<CoreKind, uint32_t>> unfinished;
  for (const Task* task : stuck) {
    const CorePlace& place = static_cast<const Core*>(task)->place;
    unfinished.emplace(place.kind, place.index());
  }
  std::vector<CorePlace> finished;
  for (const CoreKind kind : {CoreKind::kVector, CoreKind::kCube}) {
    for (CorePlace place = {kind, ratio, 0, started_blocks, 0}; place.block < started_blocks; ++place.block) {
      for (place.sub_block = 0; place.sub_block < place.cores_per_block(); ++place.sub_block) {
        if (!unfinished.contains({kind, place.index()})) finished.push_back(place);
      }
    }
  }
  return finished;
}

}  // namespace

Finding ReportDeadlock(const LaunchPlan& plan, std::span<Task* const> stuck, uint32_t unstarted_blocks) {
  const std::vector<Waiters> groups = GroupWaiters(stuck);
  const Waiters& first = groups.front();
  const SourceSite site = Locate(first.calls);
  Finding finding = MakeFinding(FindingKind::kDeadlock, plan.kernel, site,
                                WithCallName(site, fmt::format("no core can go on; this one {}", first.activity)));
  finding.cores = NameCores(first.first, first.others);
  for (const Waiters& group : std::span(groups).subspan(1)) {
    finding.notes.push_back(
        {Locate(group.calls), fmt::format("{} {} here", NameCores(group.first, group.others), group.activity)});
  }
  const std::vector<CorePlace> finished = FinishedCores(plan.ratio, plan.blocks - unstarted_blocks, stuck);
  if (!finished.empty()) {
    finding.notes.push_back(
        {{}, fmt::format("{} has already left the kernel", NameCores(finished.front(), finished.size() - 1))});
  }
  if (unstarted_blocks != 0) {
    finding.notes.push_back(
        {{},
         fmt::format("{} of the {} blocks cannot start until others end; launch no more blocks than {} has cores",
                     unstarted_blocks, plan.blocks, plan.part.name)});
  }
  return finding;
}

}  // namespace belay::detail
