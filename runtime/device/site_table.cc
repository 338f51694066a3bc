#include "runtime/device/site_table.h"

#include <numeric>

#include "runtime/base/assert.h"

namespace belay::detail {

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
  const Core::CurrentInstruction& current = core.current_instruction();
  if (current.issued_at != nullptr && current.stack_hash == 0) return Intern(*current.issued_at, pipe);
  const uint64_t of_stack =
      current.stack_hash != 0 ? current.stack_hash : CallStack::HashOfCallers(current.frame, core.kernel_stack());
  const uint64_t hash = of_stack + Index(pipe);
  auto& [recent_hash, site] = recent_[hash % recent_.size()];
  if (std::exchange(recent_hash, hash) != hash) site = InternCurrent(core, pipe);
  return site;
}

[[gnu::noinline]] SiteId SiteTable::InternCurrent(const Core& core, Pipe pipe) {
  const Core::CurrentInstruction& current = core.current_instruction();
  return Intern(
      current.issued_at != nullptr ? *current.issued_at : CallStack::Walk(current.frame, core.fiber().stack()), pipe);
}

SiteId SiteTable::Intern(const CallStack& calls, Pipe pipe) {
  const uint64_t hash =
      std::accumulate(calls.addresses().begin(), calls.addresses().end(), uint64_t{Index(pipe)}, CallStack::Mix);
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
