#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <unordered_map>

#include "runtime/core/core.h"
#include "runtime/report/source_site.h"

namespace belay::detail {

/// Stands for a call stack and the pipe of the instruction issued there. It is small enough for shadow memory.
using SiteId = uint16_t;

/// Numbers the call stacks that issue instructions. An ID lasts until the next launch begins, unless it is kept.
class SiteTable {
 public:
  static constexpr size_t kCapacity = size_t{std::numeric_limits<SiteId>::max()} + 1;
  /// No place in the source. While the table is full, new sites get an ID like it that keeps their pipe.
  static constexpr SiteId kUnknown = 0;

  SiteTable();

  /// Frees the IDs of earlier launches if they crowd the table, or if their code may have been unloaded.
  void BeginLaunch();

  /// The site of the instruction or remark that the core is showing to its observers.
  SiteId Current(const Core& core, Pipe pipe) {
    if (const uint64_t of_stack = core.current_instruction().stack_hash; of_stack != 0) {
      const auto& [recent_hash, site] = recent_[(of_stack + Index(pipe)) % recent_.size()];
      if (recent_hash == of_stack + Index(pipe)) return site;
    }
    if (std::exchange(last_instruction_, core.current_instruction().number) != core.current_instruction().number)
      last_site_ = Find(core, pipe);
    return last_site_;
  }

  /// The same place in the source, for an instruction on another pipe.
  SiteId WithPipe(SiteId site, Pipe pipe) { return Intern(entries_[site].calls, pipe); }

  /// Makes an ID and its lines last as long as the table, even if their library is unloaded.
  void Keep(SiteId site);

  /// Whether a site has gone without an ID of its own since the last call.
  bool TakeOverflow() { return std::exchange(has_overflowed_, false); }

  Pipe PipeOf(SiteId site) const { return pipes_[site]; }
  const SourceSite& Locate(SiteId site);
  /// The name of the API call, or a phrase for a raw pointer.
  std::string CallAt(SiteId site);

 private:
  struct Entry {
    CallStack calls;
    std::optional<SourceSite> source;
    bool is_kept = false;
  };

  SiteId Find(const Core& core, Pipe pipe);
  SiteId InternCurrent(const Core& core, Pipe pipe);
  SiteId Intern(const CallStack& calls, Pipe pipe);

  std::deque<Entry> entries_;
  std::vector<Pipe> pipes_;
  std::vector<SiteId> free_ids_;
  std::unordered_map<uint64_t, SiteId> by_hash_;
  std::array<std::pair<uint64_t, SiteId>, 512> recent_ = {};  ///< A cache of `by_hash_`.
  uint64_t last_instruction_ = 0;
  SiteId last_site_ = kUnknown;
  uint64_t unloaded_libraries_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace belay::detail
