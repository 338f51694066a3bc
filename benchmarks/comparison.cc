#include "benchmarks/comparison.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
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
  std::string peer;
  double limit;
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
  benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMillisecond);
}

/// Runs one side once, and returns its milliseconds for an iteration, or 0 if it fails.
double Time(const std::string& name) {
  struct Reporter final : benchmark::BenchmarkReporter {
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override { milliseconds = runs.front().GetAdjustedRealTime(); }
    double milliseconds = 0;
  } reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "^" + name);
  return reporter.milliseconds;
}

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

/// A shared machine changes its speed from second to second, so the sides take turns, and each turn gives a ratio.
void Measure(const Comparison& comparison) {
  constexpr size_t kFewestTurns = 3, kMostTurns = 21;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(6);
  std::vector<double> ours, theirs, ratios;
  while (ratios.size() < kFewestTurns || (ratios.size() < kMostTurns && std::chrono::steady_clock::now() < deadline)) {
    ours.push_back(Time(comparison.workload + "/belay"));
    theirs.push_back(Time(comparison.workload + "/peer"));
    if (ours.back() == 0 || theirs.back() == 0) return;
    ratios.push_back(ours.back() / theirs.back());
  }
  const double ratio = Quantile(ratios, 0.5);
  fmt::print("{:<48}{:>9.4g}  {:<26}{:>9.4g}{:>8.3f}{:>8.2f} to{:>5.2f}{:>8.3g}{}\n", comparison.workload,
             Quantile(ours, 0.5), comparison.peer, Quantile(theirs, 0.5), ratio, Quantile(ratios, 0.25),
             Quantile(ratios, 0.75), comparison.limit, ratio > comparison.limit ? "  missed" : "");
  std::fflush(stdout);
}

bool has_wrong_result = false;

}  // namespace

bool Compare(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
             double limit) {
  Comparisons().push_back({workload, peer_name, limit});
  Register(workload + "/belay", belay);
  Register(workload + "/peer", peer);
  return true;
}

bool CompareWithCheck(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
                      double limit) {
  return Compare(workload, belay, peer_name, peer, limit) &&
         Compare(workload + ", checked", Checked(belay), "plain run", belay, 2.0);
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

  fmt::print("{:<48}{:>9}  {:<26}{:>9}{:>8}{:>16}{:>8}\n", "Workload", "ms", "Peer", "ms", "Ratio", "Middle half",
             "Target");
  for (const Comparison& comparison : Comparisons()) {
    if (std::regex_search(comparison.workload, std::regex(filter))) Measure(comparison);
  }
  fmt::print("OpenBLAS used its {} kernel.\n", SgemmKernelName());
  if (has_wrong_result) fmt::print(stderr, "a workload gave a wrong result, and is left out of the table\n");
  return has_wrong_result ? 1 : 0;
}
