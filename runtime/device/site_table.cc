#include "runtime/device/site_table.h"

#include <bit>
#include <numeric>

#include "runtime/base/assert.h"

namespace belay::detail {

namespace {

/// Among 65,536 stacks, two share a 64-bit hash about once in ten billion runs.
uint64_t Mix(uint64_t hash, uintptr_t address) { return std::rotl((hash ^ address) * 0x9E3779B97F4A7C15, 29); }

}  // namespace

SiteTable::SiteTable() : entries_(kPipeCount) {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) pipes_.push_back(static_cast<Pipe>(pipe));
}

void SiteTable::BeginLaunch() {
  const uint64_t unloaded = CountUnloadedLibraries();
  const bool may_be_stale = std::exchange(unloaded_libraries_, unloaded) != unloaded;
  const bool is_crowded = entries_.size() - free_ids_.size() > kCapacity / 16;
  if (!may_be_stale && !is_crowded) return;
  // Another library may now lie at the same addresses, so even a kept site must not be found by its stack again.
  std::erase_if(by_hash_, [&](const auto& known) { return may_be_stale || !entries_[known.second].is_kept; });
  recent_ = {};
  free_ids_.clear();
  // The lowest IDs are taken first, from the back.
  for (size_t site = entries_.size(); site-- > kPipeCount;) {
    if (entries_[site].is_kept) continue;
    entries_[site].source.reset();
    free_ids_.push_back(site);
  }
}

SiteId SiteTable::Find(const Core& core, Pipe pipe) {
  if (const CallStack* calls = core.current_instruction().issued_at) return Intern(*calls, pipe);
  const void* frame = core.current_instruction().frame;
  uint64_t hash = Index(pipe);
  CallStack::ForEachCaller(frame, core.kernel_stack(), [&](uintptr_t address) { hash = Mix(hash, address); });
  auto& [recent_hash, site] = recent_[hash % recent_.size()];
  if (std::exchange(recent_hash, hash) != hash) site = Intern(CallStack::Walk(frame, core.fiber().stack()), pipe);
  return site;
}

SiteId SiteTable::Intern(const CallStack& calls, Pipe pipe) {
  const uint64_t hash = std::accumulate(calls.addresses().begin(), calls.addresses().end(), uint64_t{Index(pipe)}, Mix);
  if (const auto known = by_hash_.find(hash); known != by_hash_.end()) return known->second;
  if (free_ids_.empty()) {
    if (entries_.size() == kCapacity) {
      has_overflowed_ = true;
      return Index(pipe);
    }
    free_ids_.push_back(entries_.size());
    entries_.emplace_back();
    pipes_.emplace_back();
  }
  const SiteId site = free_ids_.back();
  free_ids_.pop_back();
  BELAY_ASSERT(site >= kPipeCount && !entries_[site].is_kept);
  entries_[site] = {.calls = calls};
  pipes_[site] = pipe;
  by_hash_[hash] = site;
  return site;
}

void SiteTable::Keep(SiteId site) {
  Locate(site);
  entries_[site].is_kept = true;
}

const SourceSite& SiteTable::Locate(SiteId site) {
  Entry& entry = entries_[site];
  if (!entry.source) entry.source = detail::Locate(entry.calls);
  return *entry.source;
}

std::string SiteTable::CallAt(SiteId site) {
  const SourceSite& source = Locate(site);
  if (!source.api_call.empty()) return source.api_call;
  return PipeOf(site) == Pipe::kScalar && !source.frames.empty() ? "a raw pointer" : "an instruction";
}

}  // namespace belay::detail
