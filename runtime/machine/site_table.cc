#include "runtime/machine/site_table.h"

#include <bit>

namespace belay::detail {

SiteTable::SiteTable() : entries_(kPipeCount) {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) pipes_.push_back(static_cast<Pipe>(pipe));
}

SiteId SiteTable::Current(const Core& core, Pipe pipe) {
  if (core.occasion().number == last_occasion_) return last_site_;
  last_occasion_ = core.occasion().number;
  return last_site_ = Intern(CallStack::Walk(core.occasion().frame, core.fiber().stack()), pipe);
}

SiteId SiteTable::Intern(const CallStack& calls, Pipe pipe) {
  // Among 65,536 stacks, two share a 64-bit hash about once in ten billion runs.
  uint64_t hash = Index(pipe);
  for (const uintptr_t address : calls.addresses()) hash = std::rotl((hash ^ address) * 0x9E3779B97F4A7C15, 29);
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
