// belay profile as a user runs it. tests/python/test_profile_page.py tests its page.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

// The program prints its peak memory in KiB.
constexpr const char* kProgram = R"(#include <sys/resource.h>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void fill(GM_ADDR y, int turns) {
  GlobalTensor<float> out;
  out.SetGlobalBuffer((__gm__ float*)y);
  LocalTensor<float> tile(TPosition::VECOUT, 0, 4096);
  for (int i = 0; i < turns; ++i)
    Duplicate(tile, 1.0f, turns > 1000 ? 8 : 4096);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out[GetBlockIdx() * 4096], tile, 4096);
}
int main(int, char** argv) {
  void* y = nullptr;
  aclrtMalloc(&y, 4 * 16384, ACL_MEM_MALLOC_HUGE_FIRST);
  puts("started");
  for (char** turns = argv + 1; *turns; ++turns) fill<<<4, 0, nullptr>>>((uint8_t*)y, atoi(*turns));
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("peak %ld\n", usage.ru_maxrss);
}
)";

class ProfileCommand : public testing::Test {
 protected:
  ProfileCommand() { project_.Write("fill.asc", kProgram); }

  CommandResult Profile(std::vector<std::string> options, const std::vector<std::string>& turns = {"20"}) const {
    options.insert(options.begin(), {"belay", "profile", "fill.asc"});
    options.emplace_back("--");
    options.insert(options.end(), turns.begin(), turns.end());
    return project_.Run(options);
  }

  json Read(const std::string& file) const { return json::parse(ReadFile(project_.folder() / file)); }

  Project project_;
};

TEST_F(ProfileCommand, PrintsATableAndWritesAnEntryAndTracksForEachLaunch) {
  const CommandResult result = Profile({"--out", "deep/out"}, {"20", "20", "200"});
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.errors, HasSubstr("kernel fill, 4 blocks on Ascend910B1 (the first of 2 launches)"));
  EXPECT_THAT(result.errors, testing::ContainsRegex("% +V +fill.asc:10 +Duplicate"));
  EXPECT_THAT(result.errors, HasSubstr("16 KiB of 192 KiB in UB"));

  const json summary = Read("deep/out/summary.json");
  EXPECT_EQ(summary["version"], 1);
  ASSERT_EQ(summary["kernels"].size(), 3);
  EXPECT_EQ(summary["kernels"][0], summary["kernels"][1]);
  EXPECT_EQ(summary["kernels"][2]["name"], "fill");
  EXPECT_EQ(summary["kernels"][2]["bound_by"], "V");
  EXPECT_EQ(summary["kernels"][2]["instructions"], 4 * 202);

  // Slices of one track must not overlap, or Perfetto nests or drops them.
  std::map<std::pair<int, int>, double> ends;
  int slices = 0;
  const json trace = Read("deep/out/trace.json");
  for (const json& event : trace["traceEvents"]) {
    if (event["ph"] != "X") continue;
    double& end = ends[{event["pid"], event["tid"]}];
    EXPECT_GE(event["ts"].get<double>(), end - 1e-6);
    end = event["ts"].get<double>() + event["dur"].get<double>();
    ++slices;
  }
  EXPECT_EQ(ends.size(), 3 * 4 * 2);
  EXPECT_EQ(slices, 4 * (21 + 21 + 201));

  for (const std::string threads : {"1", "7"}) {
    ASSERT_EQ(project_
                  .Run({"BELAY_THREADS=" + threads, "BELAY_PROFILE=again", "belay", "run", "fill.asc", "--", "20", "20",
                        "200"})
                  .status,
              0);
    EXPECT_EQ(Read("again/summary.json"), summary);
  }
}

TEST_F(ProfileCommand, FailsPastTheThresholdOfABaselineAndRefusesBadSettingsBeforeTheRun) {
  ASSERT_EQ(Profile({"--out", "old"}).status, 0);
  EXPECT_EQ(Profile({"--out", "old", "--baseline", "old/summary.json", "--threshold", "0"}).status, 0);
  const CommandResult slower = Profile({"--baseline", "old/summary.json"}, {"40"});
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.errors, HasSubstr("past the threshold of 5%"));
  EXPECT_EQ(Profile({"--baseline", "old/summary.json", "--threshold", "100"}, {"40"}).status, 0);

  const std::pair<std::vector<std::string>, std::string> refusals[] = {
      {{"--out", "fill.asc/out"}, "cannot make the folder fill.asc/out"},
      {{"--out", "/proc/self"}, "cannot write to /proc/self"},
      {{"--baseline", "none.json"}, "cannot read the baseline none.json"},
      {{"--baseline", "old/trace.json"}, "is no summary.json"},
      {{"--baseline", "old/summary.json", "--threshold", "lots"}, "must be a percentage"}};
  for (const auto& [options, words] : refusals) {
    const CommandResult result = Profile(options);
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.errors, HasSubstr(words));
    EXPECT_THAT(result.output, Not(HasSubstr("started")));
  }
}

TEST_F(ProfileCommand, ALongRunKeepsExactTotalsInBoundedMemoryAndSaysThatItsTraceIsCut) {
  const auto peak_kib = [](const CommandResult& result) {
    return std::stol(result.output.substr(result.output.find("peak") + 4));
  };
  const CommandResult shorter = Profile({}, {"500000"}), longer = Profile({}, {"2000000"});
  EXPECT_LT(peak_kib(longer), peak_kib(shorter) + 16 * 1024);
  EXPECT_THAT(longer.errors, HasSubstr("the trace is cut"));
  EXPECT_EQ(Read("belay-profile/summary.json")["kernels"][0]["instructions"], 4 * 2'000'002);
  EXPECT_EQ(Read("belay-profile/trace.json")["otherData"]["is_cut"], true);
}

}  // namespace
}  // namespace belay::test
