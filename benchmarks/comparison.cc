#include "benchmarks/comparison.h"

#include <fmt/core.h>

#include <map>

#include "runtime/check/checker.h"
#include "runtime/machine/device.h"
#include "runtime/profile/kernel_profile.h"
#include "runtime/profile/recorder.h"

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

class RatioReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name == "median" || run.repetitions == 1)
        milliseconds_[run.run_name.function_name] = run.GetAdjustedRealTime();
    }
  }

  void Finalize() override {
    fmt::print("{:<40}{:>11}  {:<26}{:>11}{:>8}{:>8}\n", "Workload", "ms", "Peer", "ms", "Ratio", "Target");
    for (const auto& [workload, peer, limit] : Comparisons()) {
      const double ours = milliseconds_[workload + "/belay"];
      const double theirs = milliseconds_[workload + "/peer"];
      if (ours == 0 || theirs == 0) continue;
      fmt::print("{:<40}{:>11.4g}  {:<26}{:>11.4g}{:>8.3f}{:>8.3g}{}\n", workload, ours, peer, theirs, ours / theirs,
                 limit, ours / theirs > limit ? "  missed" : "");
    }
  }

 private:
  std::map<std::string, double> milliseconds_;
};

bool has_wrong_result = false;

}  // namespace

bool Compare(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
             double limit) {
  Comparisons().push_back({workload, peer_name, limit});
  Register(workload + "/belay", belay);
  Register(workload + "/peer", peer);
  return true;
}

Side Checked(const Side& side) {
  struct Sink final : detail::check::FindingSink {
    void OnFinding(const detail::Finding& finding, const std::string& /*identity*/, uint64_t /*count*/) override {
      text += Format(finding);
    }
    std::string text;
  };
  return [side](benchmark::State& state) {
    Sink sink;
    const detail::check::Checker checker(sink, false);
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
    detail::Device::Acquire()->Attach(profiler);
    side(state);
    detail::Device::Acquire()->Detach(profiler);
    if (profiler.has_failed) Verify(state, false);
  };
}

void UseThreads(uint32_t threads) { detail::Device::Acquire()->SetThreads(threads); }

void Verify(benchmark::State& state, bool is_right) {
  if (aclrtSynchronizeDevice() == ACL_SUCCESS && is_right) return;
  has_wrong_result = true;
  state.SkipWithError("wrong result");
}

}  // namespace belay::bench

int main(int argc, char** argv) {
  std::string defaults[] = {"--benchmark_enable_random_interleaving=true", "--benchmark_repetitions=7",
                            "--benchmark_min_time=0.1"};
  std::vector<char*> arguments = {argv[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  belay::bench::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  if (belay::bench::has_wrong_result)
    fmt::print(stderr, "a workload gave a wrong result, and is left out of the table\n");
  return belay::bench::has_wrong_result ? 1 : 0;
}
