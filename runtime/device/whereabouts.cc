#include "runtime/device/whereabouts.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace belay::detail {
namespace {

/// Cores that do one thing at one place.
struct Group {
  CorePlace first;
  CallStack calls;
  std::string activity;
  size_t others = 0;

  Note ToNote() const { return {Locate(calls), fmt::format("{} {} here", NameCores(first, others), activity)}; }
};

/// Takes a group for each core, and joins those that are alike.
std::vector<Group> Join(std::vector<Group> cores) {
  std::ranges::sort(cores, {}, [](const Group& core) { return std::tuple(core.first.kind, core.first.index()); });
  std::vector<Group> groups;
  for (const Group& core : cores) {
    const auto same = std::ranges::find_if(
        groups, [&](const Group& group) { return group.calls == core.calls && group.activity == core.activity; });
    if (same != groups.end()) {
      ++same->others;
    } else {
      groups.push_back(core);
    }
  }
  return groups;
}

std::vector<Group> GroupsOf(std::span<const CoreSample> samples) {
  std::vector<Group> cores;
  for (const CoreSample& sample : samples) {
    const bool has_started = !sample.calls.addresses().empty();
    const auto is_same_core = [&](const Group& core) {
      return core.first.kind == sample.place.kind && core.first.index() == sample.place.index();
    };
    if (has_started && std::ranges::none_of(cores, is_same_core))
      cores.push_back({sample.place, sample.calls, sample.state == Task::State::kWaiting ? "waits" : "runs"});
  }
  return Join(std::move(cores));
}

/// A finding at the first group, with a note for each other. `cause` is followed by what that group does.
Finding FindingAt(std::span<const Group> groups, FindingKind kind, const LaunchPlan& plan, const std::string& cause) {
  if (groups.empty()) return MakeFinding(kind, plan.kernel, {}, cause);
  const Group& first = groups.front();
  const SourceSite site = Locate(first.calls);
  Finding finding =
      MakeFinding(kind, plan.kernel, site, WithCallName(site, fmt::format("{}; this core {}", cause, first.activity)));
  finding.cores = NameCores(first.first, first.others);
  for (const Group& group : groups.subspan(1)) finding.notes.push_back(group.ToNote());
  return finding;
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

Finding ReportDeadlock(const LaunchPlan& plan, const std::string& cause, std::span<Task* const> stuck,
                       uint32_t unstarted_blocks) {
  std::vector<Group> cores;
  for (const Task* task : stuck) {
    const bool waits = task->state() == Task::State::kWaiting;
    cores.push_back({static_cast<const Core*>(task)->place, task->SuspendedCalls(),
                     waits ? "waits for " + task->condition().Describe() : "spins on memory that no core changes"});
  }
  Finding finding = FindingAt(Join(std::move(cores)), FindingKind::kDeadlock, plan, cause);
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

Finding ReportStop(const LaunchPlan& plan, const std::string& cause, std::span<const CoreSample> samples) {
  std::vector<Group> groups = GroupsOf(samples);
  // A core that runs is more likely to be at fault than one that waits for it.
  const auto running = std::ranges::find(groups, "runs", &Group::activity);
  if (running != groups.end()) std::rotate(groups.begin(), running, running + 1);
  if (!groups.empty()) groups.front().activity += " here";
  return FindingAt(groups, FindingKind::kIncomplete, plan, cause);
}

std::string DescribeWhereabouts(const LaunchPlan& plan, std::span<const CoreSample> samples) {
  const Finding blank = MakeFinding(FindingKind::kIncomplete, plan.kernel, {}, {});
  std::string text;
  for (const Group& group : GroupsOf(samples)) text += Format(blank, group.ToNote());
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

}  // namespace belay::detail
