#include "runtime/device/site_table.h"

#include <bit>
#include <numeric>

namespace belay::detail {

namespace {

/// Among 65,536 stacks, two share a 64-bit hash about once in ten billion runs.
uint64_t Mix(uint64_t hash, uintptr_t address) { return std::rotl((hash ^ address) * 0x9E3779B97F4A7C15, 29); }

}  // namespace

SiteTable::SiteTable() : entries_(kPipeCount) {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) pipes_.push_back(static_cast<Pipe>(pipe));
}

SiteId SiteTable::Find(const Core& core, Pipe pipe) {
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
  if (entries_.size() == UINT16_MAX) return Index(pipe);
  entries_.push_back({calls, {}});
  pipes_.push_back(pipe);
  return by_hash_[hash] = entries_.size() - 1;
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
