#include "benchmarks/comparison.h"

#include <fmt/core.h>
#include <malloc.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <regex>

#include "benchmarks/sgemm.h"
#include "runtime/host/process.h"
#include "runtime/tools/check/checker.h"
#include "runtime/tools/profile/kernel_profile.h"
#include "runtime/tools/profile/recorder.h"

namespace belay::bench {
namespace {

struct Comparison {
  std::string workload;
  std::string peer_name;
  std::string peer_side;
  double limit;
  bool is_by_wall_clock = false;
};

std::vector<Comparison>& Comparisons() {
  static std::vector<Comparison> comparisons;
  return comparisons;
}

void Register(const std::string& name, const Side& side) {
  const auto run = [side](benchmark::State& state) {
    UseThreads(1);
    side(state);
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->MeasureProcessCPUTime()
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

/// A figure of /proc/self/status, such as "VmRSS:".
double MegabytesOf(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

struct Cost {
  double milliseconds = 0;  ///< For one iteration, or 0 if the side has failed.
  double megabytes = 0;     ///< How far resident memory has risen at its peak, the side's arrays included.
};

Cost RunOnce(const std::string& side, bool is_by_wall_clock) {
  struct Reporter final : benchmark::BenchmarkReporter {
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override { run = runs.front(); }
    Run run;
  } reporter;
  // Memory that an earlier side has freed would otherwise serve this one unseen. The 5 resets the peak.
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  const double resident = MegabytesOf("VmRSS:");
  benchmark::RunSpecifiedBenchmarks(&reporter, "^" + side);
  return {.milliseconds = is_by_wall_clock ? reporter.run.GetAdjustedRealTime() : reporter.run.GetAdjustedCPUTime(),
          .megabytes = MegabytesOf("VmHWM:") - resident};
}

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

/// A shared machine changes its speed from second to second, so the sides take turns, and each turn gives a ratio.
void Measure(const Comparison& comparison) {
  constexpr size_t kFewestTurns = 3, kMostTurns = 21;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  std::vector<double> ours, theirs, ratios;
  double our_peak = 0, their_peak = 0;
  while (ratios.size() < kFewestTurns || (ratios.size() < kMostTurns && std::chrono::steady_clock::now() < deadline)) {
    const Cost belay = RunOnce(comparison.workload + "/belay", comparison.is_by_wall_clock);
    const Cost peer = RunOnce(comparison.peer_side, comparison.is_by_wall_clock);
    if (belay.milliseconds == 0 || peer.milliseconds == 0) return;
    ours.push_back(belay.milliseconds);
    theirs.push_back(peer.milliseconds);
    ratios.push_back(belay.milliseconds / peer.milliseconds);
    our_peak = std::max(our_peak, belay.megabytes);
    their_peak = std::max(their_peak, peer.megabytes);
  }
  const double ratio = Quantile(ratios, 0.5);
  fmt::print("{:<70}{:>9.4g}{:>7.0f}  {:<26}{:>9.4g}{:>7.0f}{:>9.3f}{:>8.2f} to{:>7.2f}{:>8.3g}{}\n",
             comparison.workload, Quantile(ours, 0.5), our_peak, comparison.peer_name, Quantile(theirs, 0.5),
             their_peak, ratio, Quantile(ratios, 0.25), Quantile(ratios, 0.75), comparison.limit,
             ratio > comparison.limit ? "  missed" : "");
  std::fflush(stdout);
}

bool has_wrong_result = false;

}  // namespace

bool CompareWithOtherSide(const std::string& workload, const Side& belay, const std::string& peer_name,
                          const std::string& other_side, double limit) {
  Comparisons().push_back({.workload = workload, .peer_name = peer_name, .peer_side = other_side, .limit = limit});
  Register(workload + "/belay", belay);
  return true;
}

bool Compare(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
             double limit) {
  Register(workload + "/peer", peer);
  return CompareWithOtherSide(workload, belay, peer_name, workload + "/peer", limit);
}

bool CompareByWallClock(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
                        double limit) {
  Compare(workload, belay, peer_name, peer, limit);
  Comparisons().back().is_by_wall_clock = true;
  return true;
}

bool CompareWithCheck(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
                      double limit, double checked_limit) {
  return Compare(workload, belay, peer_name, peer, limit) &&
         CompareWithOtherSide(workload + ", checked", Checked(belay), "plain run", workload + "/belay", checked_limit);
}

Side Checked(const Side& side) {
  struct Sink final : detail::FindingSink {
    void OnFinding(const detail::Finding& finding, const std::string& /*identity*/, uint64_t /*count*/) override {
      text += Format(finding);
    }
    std::string text;
  };
  return [side](benchmark::State& state) {
    Sink sink;
    const detail::check::Checker checker(detail::CurrentDevice(), sink, detail::check::Faults::kStopTheLaunch);
    side(state);
    fmt::print(stderr, "{}", sink.text);
    if (!sink.text.empty()) Verify(state, false);
  };
}

Side Profiled(const Side& side) {
  using namespace detail::profile;
  struct Profiler final : Recorder {
    using Recorder::Recorder;
    void OnRecorded(const Recording& recording, detail::SiteTable& sites) override {
      benchmark::DoNotOptimize(AdviceFor(ProfileOf(recording, sites, kSlicesPerLaunch), recording, sites));
    }
    void OnFailure(const std::string& /*why*/) override { has_failed = true; }
    bool has_failed = false;
  };
  return [side](benchmark::State& state) {
    Profiler profiler(std::filesystem::temp_directory_path());
    detail::CurrentDevice().Attach(profiler);
    side(state);
    detail::CurrentDevice().Detach(profiler);
    if (profiler.has_failed) Verify(state, false);
  };
}

Side Shaken(const Side& side) {
  return [side](benchmark::State& state) {
    detail::CurrentDevice().SetShakeSeed(1);
    side(state);
    detail::CurrentDevice().SetShakeSeed(std::nullopt);
  };
}

void UseThreads(uint32_t threads) { detail::CurrentDevice().SetThreads(threads); }

void Verify(benchmark::State& state, bool is_right) {
  if (aclrtSynchronizeDevice() == ACL_SUCCESS && is_right) return;
  has_wrong_result = true;
  state.SkipWithError("wrong result");
}

}  // namespace belay::bench

int main(int argc, char** argv) {
  using namespace belay::bench;
  std::string shortest_turn = "--benchmark_min_time=0.05";
  std::vector<char*> arguments = {argv[0], shortest_turn.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  const std::string filter = benchmark::GetBenchmarkFilter();
  // A filter that names one side runs it alone, for a profiler.
  if (filter.find('/') != std::string::npos)
    return benchmark::RunSpecifiedBenchmarks() != 0 && !has_wrong_result ? 0 : 1;

  fmt::print("{:<70}{:>9}{:>7}  {:<26}{:>9}{:>7}{:>9}{:>18}{:>8}\n", "Workload", "ms", "MB", "Peer", "ms", "MB",
             "Ratio", "Middle half", "Target");
  for (const Comparison& comparison : Comparisons()) {
    if (std::regex_search(comparison.workload, std::regex(filter))) Measure(comparison);
  }
  fmt::print("OpenBLAS used its {} kernel.\n", SgemmKernelName());
  if (has_wrong_result) fmt::print(stderr, "a workload gave a wrong result, and is left out of the table\n");
  return has_wrong_result ? 1 : 0;
}
