#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>

#include "runtime/core/core.h"
#include "runtime/report/source_site.h"

namespace belay::detail {

/// Stands for a call stack and the pipe of the instruction issued there. It is small enough for shadow memory.
using SiteId = uint16_t;

class SiteTable {
 public:
  /// No place in the source. Once the table is full, new sites get an ID like it that keeps their pipe.
  static constexpr SiteId kUnknown = 0;

  SiteTable();

  /// The site of the instruction or remark that the core is showing to its observers.
  SiteId Current(const Core& core, Pipe pipe) {
    if (std::exchange(last_instruction_, core.current_instruction().number) != core.current_instruction().number)
      last_site_ = Find(core, pipe);
    return last_site_;
  }

  /// The same place in the source, for an instruction on another pipe.
  SiteId WithPipe(SiteId site, Pipe pipe) { return Intern(entries_[site].calls, pipe); }

  Pipe PipeOf(SiteId site) const { return pipes_[site]; }
  const SourceSite& Locate(SiteId site);
  /// The name of the API call, or a phrase for a raw pointer.
  std::string CallAt(SiteId site);

 private:
  struct Entry {
    CallStack calls;
    std::optional<SourceSite> source;
  };

  SiteId Find(const Core& core, Pipe pipe);
  SiteId Intern(const CallStack& calls, Pipe pipe);

  std::deque<Entry> entries_;
  std::vector<Pipe> pipes_;
  std::unordered_map<uint64_t, SiteId> by_hash_;
  std::array<std::pair<uint64_t, SiteId>, 512> recent_ = {};  ///< A cache of `by_hash_`.
  uint64_t last_instruction_ = 0;
  SiteId last_site_ = kUnknown;
};

}  // namespace belay::detail
