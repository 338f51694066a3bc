// A Commit shows the race observer the buffers of its turn, which finds what should have come before it. This observer
// finds what should have come after the Wait.
#include <map>

#include "runtime/isa/server_step.h"
#include "runtime/tools/check/cover.h"
#include "runtime/tools/check/ranks/ledger.h"
#include "runtime/tools/check/ranks/rank_observers.h"

namespace belay::detail::check {
namespace {

class ServerObserver final : public CheckObserver {
 public:
  ServerObserver(Context& context, std::shared_ptr<Ledger> ledger)
      : CheckObserver(context), ledger_(std::move(ledger)) {}

  ControlSet interests() const override { return kAllButEvents; }

  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& /*footprint*/) override {
    return {.each_access = !servers_.empty()};
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override { servers_.clear(); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (const auto* step = std::get_if<const ServerStep*>(&footprint.control)) return Take(core, **step);
    if (servers_.empty()) return;
    for (const Access& access : footprint.accesses()) {
      if (access.start.memory != Memory::kGlobal) continue;
      for (auto& [key, server] : servers_) Check(core, footprint.pipe, access, server);
    }
  }

 private:
  struct Buffer {
    std::span<const std::byte> bytes;
    bool is_written;
    uint32_t turn;
    SiteId site;
  };

  struct Wait {
    uint32_t turn;
    Timestamp timestamp;
    SiteId site;
  };

  struct ServerState {
    /// In the order of their turns' Commits.
    std::vector<Buffer> buffers;
    /// What the core that signals knew, by turn.
    std::map<uint32_t, VectorClock> commits;
    /// Each core's, in order.
    std::map<CoreId, std::vector<Wait>> waits;
    std::optional<SiteId> finalize;
  };

  void Take(const Core& core, const ServerStep& step) {
    if (step.server == nullptr) return;
    switch (step.kind) {
      case ServerStep::Kind::kCommit:
        return Commit(core, step);
      case ServerStep::Kind::kWait:
        return Await(core, step);
      case ServerStep::Kind::kFinalize:
        return Finalize(core, servers_[step.server]);
      case ServerStep::Kind::kWrite:
        break;
    }
  }

  void Commit(const Core& core, const ServerStep& step) {
    ServerState& server = servers_[step.server];
    const bool is_written = !step.target.empty();
    server.buffers.push_back(
        {is_written ? step.target : step.source, is_written, step.turn, sites_.Current(core, Pipe::kScalar)});
    const VectorClock& known = server.commits[step.turn] = clocks_[core].Publish(Pipe::kScalar);
    if (ledger_->is_in_charge()) ledger_->AddCommitted(known);
  }

  void Await(const Core& core, const ServerStep& step) {
    ServerState& server = servers_[step.server];
    std::vector<Wait>& waits = server.waits[IdOf(core.place)];
    if (!waits.empty() && waits.back().turn >= step.turn) return;
    CoreClocks& clocks = clocks_[core];
    const uint32_t first_turn = waits.empty() ? 0 : waits.back().turn + 1;
    for (auto commit = server.commits.lower_bound(first_turn);
         commit != server.commits.end() && commit->first <= step.turn; ++commit)
      clocks.Acquire(commit->second);
    clocks.Acquire(ledger_->known());
    waits.push_back({step.turn, clocks.Issue(Pipe::kScalar), sites_.Current(core, Pipe::kScalar)});
    clocks.Acquire(Pipe::kScalar, clocks.Release(Pipe::kScalar));
    if (server.finalize) ReportEarlyFinalize(core, *server.finalize, waits.back().site, core.place);
  }

  void Finalize(const Core& core, ServerState& server) {
    server.finalize = sites_.Current(core, Pipe::kScalar);
    for (const auto& [id, waits] : server.waits) {
      if (!clocks_[core].Orders(waits.back().timestamp, Pipe::kScalar))
        ReportEarlyFinalize(core, *server.finalize, waits.back().site, PlaceOf(id, core.place));
    }
  }

  void ReportEarlyFinalize(const Core& core, SiteId finalize, SiteId wait, const CorePlace& waiter) {
    reporter_.Report(core, {Severity::kError, FindingKind::kCoreRace, finalize, wait}, [&] {
      return Explanation{
          fmt::format("Finalize may end the server before {} has seen its turn end, and that core then waits for ever",
                      NameCores(waiter)),
          {{wait, "it waits here"}, {finalize, "put SyncAll() before this"}}};
    });
  }

  /// Whether the core has waited for the turn, or has heard from a core that has.
  bool IsOver(const Core& core, Pipe pipe, const ServerState& server, uint32_t turn) {
    return std::ranges::any_of(server.waits, [&](const auto& entry) {
      const auto wait = std::ranges::lower_bound(entry.second, turn, {}, &Wait::turn);
      return wait != entry.second.end() && clocks_[core].Orders(wait->timestamp, pipe);
    });
  }

  void Check(const Core& core, Pipe pipe, const Access& access, const ServerState& server) {
    const auto own = server.waits.find(IdOf(core.place));
    const uint32_t awaited_turns = own != server.waits.end() ? own->second.back().turn + 1 : 0;
    for (const Buffer& buffer : server.buffers) {
      if (buffer.turn < awaited_turns || !(buffer.is_written || access.writes())) continue;
      const auto shared_with = [&](const std::byte* start, uint64_t bytes) {
        return std::max<int64_t>(0, std::min(start + bytes, buffer.bytes.data() + buffer.bytes.size()) -
                                        std::max(start, buffer.bytes.data()));
      };
      if (shared_with(access.start.host, access.extent) == 0) continue;
      int64_t bytes = 0;
      ForEachCoveringRun(access,
                         [&](uint64_t offset, uint64_t run) { bytes += shared_with(access.start.host + offset, run); });
      if (bytes == 0 || IsOver(core, pipe, server, buffer.turn)) continue;
      const SiteId site = sites_.Current(core, pipe);
      reporter_.Report(core, {Severity::kError, FindingKind::kRankRace, site, buffer.site}, [&] {
        return Explanation{
            fmt::format("{} {} {} bytes that a collective may still be {}", sites_.CallAt(site),
                        access.writes() ? "writes" : "reads", bytes, buffer.is_written ? "writing" : "reading"),
            {{buffer.site, "its turn is committed here"}, {site, "call Wait for that turn before this"}}};
      });
    }
  }

  const std::shared_ptr<Ledger> ledger_;
  std::map<const void*, ServerState> servers_;
};

}  // namespace

std::unique_ptr<Observer> MakeServerObserver(Context& context, std::shared_ptr<Ledger> ledger) {
  return std::make_unique<ServerObserver>(context, std::move(ledger));
}

}  // namespace belay::detail::check
