#include "runtime/tools/check/race.h"

#include "belay/chip/ordering.h"
#include "runtime/device/kernel_run.h"

namespace belay::detail::check {
namespace {

std::string PipeCure(const Core& core, Pipe from, Pipe to) {
  if (from == to) return fmt::format("order the two with PipeBarrier<PIPE_{}>()", NameOf(to));
  if (!HasEvent(core.place.kind, from, to)) return "order the two with PipeBarrier<PIPE_ALL>()";
  return fmt::format("order the two with SetFlag and WaitFlag<HardEvent::{}>", NameOf(Event{from, to, 0}));
}

std::string CoreCure(const CorePlace& from, Pipe pipe, const CorePlace& to) {
  if (from.kind == CoreKind::kVector && to.kind == CoreKind::kVector)
    return "order the two with SyncAll(), or keep each core to its own bytes";
  if (from.kind != to.kind && from.block != to.block) return "order the two with SyncAll<false>()";
  return fmt::format(
      "order the two with CrossCoreSetFlag<{}, PIPE_{}> after the first and CrossCoreWaitFlag before the second",
      from.kind == to.kind ? 0 : 2, NameOf(pipe == Pipe::kScalar ? Pipe::kMte3 : pipe));
}

}  // namespace

void ReportRace(const Core& core, const Race& race, SiteTable& sites, Reporter& reporter) {
  const bool is_within_core = race.earlier_core == IdOf(core.place);
  const Problem problem = {race.excuse != nullptr ? Severity::kWarning : Severity::kError,
                           is_within_core ? FindingKind::kPipeRace : FindingKind::kCoreRace, race.site,
                           race.earlier_site};
  reporter.Report(core, problem, [&] {
    const Pipe pipe = sites.PipeOf(race.site);
    const Pipe earlier_pipe = sites.PipeOf(race.earlier_site);
    const CorePlace earlier_core = PlaceOf(race.earlier_core, core.place);
    const std::string earlier = is_within_core ? NameOf(earlier_pipe) : NameCores(earlier_core);
    Explanation explanation = {
        fmt::format("{} on {} {} {} bytes of {} that {} on {} may still be {}", sites.CallAt(race.site), NameOf(pipe),
                    race.writes ? "writes" : "reads", race.bytes, NameOf(race.memory), sites.CallAt(race.earlier_site),
                    earlier, race.earlier_writes ? "writing" : "reading"),
        {{race.earlier_site, race.earlier_writes ? "written here" : "read here"},
         {race.site,
          is_within_core ? PipeCure(core, earlier_pipe, pipe) : CoreCure(earlier_core, earlier_pipe, core.place)},
         {race.site, race.excuse != nullptr ? race.excuse : kHowToShake}}};
    // One missing event lets every later user of the bytes overtake, and lets one user overtake every earlier one.
    const std::string pipes = fmt::format("{} {} ", NameOf(earlier_pipe), NameOf(pipe));
    explanation.causes = {pipes + "after " + reporter.LineOf(race.earlier_site),
                          pipes + "before " + reporter.LineOf(race.site)};
    return explanation;
  });
}

}  // namespace belay::detail::check
