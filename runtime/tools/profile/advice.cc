#include <fmt/format.h>

#include <algorithm>

#include "runtime/tools/profile/costs_file.h"
#include "runtime/tools/profile/kernel_profile.h"

namespace belay::detail::profile {
namespace {

/// The share of a launch's time below which a gain is not worth a change.
constexpr double kLeastGain = 0.05;

class Adviser {
 public:
  Adviser(const KernelProfile& profile, const Recording& recording, SiteTable& sites)
      : profile_(profile), timing_(profile.timing), recording_(recording), sites_(sites) {}

  std::vector<Advice> Run() && {
    if (profile_.lines.empty()) return {};
    AdviseTransfers();
    AdviseThreads();
    // Nothing else relieves a memory system that is busy throughout.
    const double floor = timing_.overhead + std::max(timing_.traffic.memory_busy, timing_.traffic.l2_busy);
    if (timing_.cycles - floor >= kLeastGain * timing_.cycles) {
      AdviseOverlap();
      AdviseBanks();
      AdviseBarriers();
      AdviseCores();
    }
    std::ranges::sort(advice_, std::greater(), &Advice::gain_us);
    return std::move(advice_);
  }

 private:
  /// The sites that `picks` accepts, the busiest first. Those within a routine or Matmul are not the kernel's to
  /// change.
  template <typename Predicate>
  std::vector<SiteId> SitesWhere(Predicate picks) const {
    std::vector<SiteId> picked;
    for (size_t site = 0; site < timing_.sites.size(); ++site) {
      const SiteTotals& totals = timing_.sites[site];
      if (totals.instructions != 0 && !totals.is_of_library && picks(totals)) picked.push_back(site);
    }
    std::ranges::sort(picked, std::greater(), [&](SiteId site) { return timing_.sites[site].busy; });
    return picked;
  }

  double GainOf(const WhatIf& change) const {
    return timing_.cycles - Time(recording_, CostsOf(profile_.part->arch), {.what_if = change}).cycles;
  }

  void Add(const char* kind, SourceFrame place, std::string text, double gain) {
    if (gain >= kLeastGain * timing_.cycles)
      advice_.push_back({kind, std::move(place), std::move(text), profile_.UsOf(gain)});
  }

  void AdviseOverlap() {
    constexpr uint64_t kLeastTiles = 3;
    const CoreTotals& core = *std::ranges::max_element(
        timing_.cores, {}, [](const CoreTotals& each) { return each.busy[Index(Pipe::kMte2)]; });
    const double loads = core.busy[Index(Pipe::kMte2)],
                 computes = core.busy[Index(core.kind == CoreKind::kCube ? Pipe::kCube : Pipe::kVector)];
    const std::vector<SiteId> tiled = SitesWhere([&](const SiteTotals& site) {
      return site.pipe == Pipe::kMte2 && site.instructions >= kLeastTiles * recording_.blocks;
    });
    if (tiled.empty() || core.overlap >= std::min(loads, computes) / 10) return;
    Add("no-overlap", PlaceOf(recording_, sites_, tiled.front()),
        "copying and computing take turns; give each tile two buffers, so that the next one loads while this one "
        "computes",
        GainOf({.pipes_never_wait = true}));
  }

  void AdviseTransfers() {
    constexpr uint64_t kShortRunBytes = 512, kShortCopyBytes = 4 * kKiB;
    const std::vector<SiteId> poor = SitesWhere([&](const SiteTotals& site) {
      return site.pipe != Pipe::kVector && site.bytes != 0 && site.instructions > recording_.blocks &&
             (2 * site.unaligned_transfers > site.instructions || site.bytes < site.runs * kShortRunBytes ||
              site.bytes < site.instructions * kShortCopyBytes);
    });
    if (poor.empty()) return;
    const SiteTotals& worst = timing_.sites[poor.front()];
    const uint64_t copy_bytes = worst.bytes / worst.instructions, run_bytes = worst.bytes / worst.runs;
    const bool is_unaligned = 2 * worst.unaligned_transfers > worst.instructions && run_bytes >= kShortRunBytes / 2;
    const std::string text =
        is_unaligned ? fmt::format(
                           "these copies start off a 128-byte boundary in global memory; pad the rows, or cut the "
                           "tiles, at multiples of 512 bytes")
        : copy_bytes < kShortCopyBytes
            ? fmt::format("these copies move {} bytes each; move 16 KiB or more at once", copy_bytes)
            : fmt::format("these copies move rows of {} bytes; make the rows 512 bytes or longer", run_bytes);
    Add(is_unaligned ? "unaligned-transfers" : "small-transfers", PlaceOf(recording_, sites_, poor.front()), text,
        GainOf({.ideal_transfers = poor}));
  }

  /// The site that loses most to one cause, if all sites together lose enough to it.
  std::optional<SiteId> WorstBy(double SiteTotals::* loss) const {
    double all = 0;
    for (const SiteTotals& site : timing_.sites) all += site.*loss;
    if (all < kLeastGain * timing_.cycles) return std::nullopt;
    return std::ranges::max_element(timing_.sites, {}, loss) - timing_.sites.begin();
  }

  void AdviseThreads() {
    if (const std::optional<SiteId> site = WorstBy(&SiteTotals::scattering)) {
      Add("scattered-threads", PlaceOf(recording_, sites_, *site),
          "the threads of a warp reach far apart in global memory; let neighbouring threads use neighbouring elements, "
          "through a tile in UB if need be",
          GainOf({.threads_adjoin = true}));
    }
    if (const std::optional<SiteId> site = WorstBy(&SiteTotals::atomics)) {
      Add("contended-atomics", PlaceOf(recording_, sites_, *site),
          "these atomics queue for the same memory; combine the values in the warp or in UB first, and leave the "
          "result unused where you can",
          GainOf({.no_contended_atomics = true}));
    }
  }

  void AdviseBanks() {
    const std::optional<SiteId> site = WorstBy(&SiteTotals::bank_conflicts);
    if (!site) return;
    const SiteTotals& worst = timing_.sites[*site];
    Add("bank-conflict", PlaceOf(recording_, sites_, *site),
        fmt::format("operands meet in the banks of UB, which takes {:.0f}% of this call's time; {}",
                    100 * std::min(worst.bank_conflicts / worst.busy, 1.0),
                    worst.is_of_threads ? "pad the rows, so that the threads of a warp use different banks"
                                        : "shift one by 256 bytes, and avoid block strides that are multiples of 8"),
        GainOf({.no_bank_conflicts = true}));
  }

  void AdviseBarriers() {
    std::vector<SiteId> needless;
    for (const auto& [site, is_needed] : recording_.barriers) {
      // Those within the library's calls are not the kernel's to remove.
      const std::string call = sites_.CallAt(site);
      const bool is_own = call == "PipeBarrier" || call == "pipe_barrier" || call == "asc_sync";
      if (!is_needed && is_own && timing_.sites[site].instructions > recording_.tapes.size()) needless.push_back(site);
    }
    if (needless.empty()) return;
    const SiteId most_frequent =
        *std::ranges::max_element(needless, {}, [&](SiteId site) { return timing_.sites[site].instructions; });
    Add("needless-barrier", PlaceOf(recording_, sites_, most_frequent),
        "no instruction depends on this PIPE_ALL barrier; remove it, and confirm with belay check",
        GainOf({.dropped_barriers = needless}));
  }

  /// Spreading work gains no more than the shared bandwidth allows.
  void AdviseCores() {
    const CoreKind kind = std::ranges::max_element(timing_.cores, {}, &CoreTotals::active)->kind;
    const uint32_t available = kind == CoreKind::kCube ? profile_.part->cube_cores : profile_.part->vector_cores;
    double active = 0, longest = 0;
    for (const CoreTotals& core : timing_.cores) {
      if (core.kind == kind)
        std::tie(active, longest) = std::pair(active + core.active, std::max(longest, core.active));
    }
    // More cores would not share out the time of the links.
    if (recording_.rank) return;
    const uint32_t used = profile_.CoresOf(kind);
    if (longest < 2 * timing_.overhead || active > 0.85 * longest * available) return;
    const double more_dispatch = (available - std::min(used, available)) *
                                 CostsOf(profile_.part->arch).fitted.dispatch_ns * profile_.part->clock_mhz / 1000;
    const double spread =
        std::max({active / available + more_dispatch, timing_.traffic.memory_busy, timing_.traffic.l2_busy});
    Add("idle-cores", recording_.declaration,
        used < available
            ? fmt::format("the launch uses {} of {} {} cores; cut the work into more blocks", used, available,
                          NameOf(kind))
            : fmt::format(
                  "the {} cores are idle for {:.0f}% of the time that the busiest works; share the work more evenly",
                  NameOf(kind), 100 * (1 - active / longest / available)),
        longest - spread);
  }

  const KernelProfile& profile_;
  const Timing& timing_;
  const Recording& recording_;
  SiteTable& sites_;
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> AdviceFor(const KernelProfile& profile, const Recording& recording, SiteTable& sites) {
  return Adviser(profile, recording, sites).Run();
}

}  // namespace belay::detail::profile
