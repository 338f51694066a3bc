// belay calibrate as a user runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr const char* kProgram = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void load(GM_ADDR x, int turns) {
  GlobalTensor<float> in;
  in.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * turns * 8192);
  LocalTensor<float> tile(TPosition::VECIN, 0, 8192);
  for (int i = 0; i < turns; ++i) DataCopy(tile, in[i * 8192], 8192);
}
__global__ __vector__ void fill(int turns, int count) {
  LocalTensor<float> tile(TPosition::VECCALC, 0, 8192);
  for (int i = 0; i < turns; ++i) Duplicate(tile, 1.0f, count);
}
__global__ __vector__ void poke(int turns) {
  LocalTensor<float> tile(TPosition::VECCALC, 0, 8192);
  for (int i = 0; i < turns; ++i) tile.SetValue(i % 8192, 1.0f);
}
int main() {
  void* x = nullptr;
  aclrtMalloc(&x, 48 * 40 * 32768, ACL_MEM_MALLOC_HUGE_FIRST);
  for (int turns : {10, 20, 30, 40}) load<<<48, 0, nullptr>>>((uint8_t*)x, turns);
  for (int count : {256, 512, 1024, 4096}) fill<<<1, 0, nullptr>>>(2000, count);
  for (int turns : {2000, 5000, 9000, 20000}) poke<<<1, 0, nullptr>>>(turns);
}
)";

constexpr const char* kTruth = R"({"version": 1, "chips": {"dav-2201": {"constants":
    {"memory_bytes_per_ns": 900, "vector_setup": 45, "scalar_access": 27}}}})";

class Calibrate : public testing::Test {
 protected:
  Calibrate() {
    project_.Write("kernels.asc", kProgram);
    project_.Write("truth.json", kTruth);
    const CommandResult result = project_.Run({"belay", "profile", "--cce-auto-sync=off", "kernels.asc", "--record",
                                               "--costs", "truth.json", "--out", "device"});
    EXPECT_EQ(result.status, 0) << result;
    launches_ = Read("device/summary.json")["kernels"];
  }

  json Read(const std::string& file) const { return json::parse(ReadFile(project_.folder() / file)); }

  CommandResult Fit(const std::string& table, std::vector<std::string> options = {}) const {
    project_.Write("times.csv", table);
    options.insert(options.begin(), {"belay", "calibrate", "times.csv"});
    return project_.Run(options);
  }

  /// `row` takes the launch's kernel, its number and its time.
  std::string Table(std::string heading, const char* row, double unit = 1) const {
    for (size_t i = 0; i < launches_.size(); ++i) {
      heading += fmt::format(fmt::runtime(row), launches_[i]["name"].get<std::string>(), i + 1,
                             launches_[i]["estimated_us"].get<double>() * unit);
    }
    return heading;
  }

  void ExpectTruth(const std::string& file) const {
    const json fitted = Read(file)["chips"]["dav-2201"]["constants"],
               truth = json::parse(kTruth)["chips"]["dav-2201"]["constants"];
    for (const auto& [name, value] : truth.items())
      EXPECT_NEAR(fitted[name].get<double>() / value.get<double>(), 1, 0.06) << name;
  }

  Project project_;
  json launches_;
};

TEST_F(Calibrate, RecoversTheConstantsOfSyntheticTimings) {
  const CommandResult result =
      Fit(Table("program,recording,time_us\n", "{},device/launch-{}.recording,{}\n"), {"--report", "report.csv"});
  ASSERT_EQ(result.status, 0) << result;
  ExpectTruth("belay-costs.json");

  ASSERT_EQ(
      project_.Run({"belay", "profile", "--cce-auto-sync=off", "kernels.asc", "--costs", "belay-costs.json"}).status,
      0);
  const json refitted = Read("belay-profile/summary.json")["kernels"];
  for (size_t i = 0; i < launches_.size(); ++i)
    EXPECT_NEAR(refitted[i]["estimated_us"].get<double>() / launches_[i]["estimated_us"].get<double>(), 1, 0.05) << i;

  // Each kernel alone shows its constant, so none can be estimated well once it is left out.
  EXPECT_THAT(result.output, testing::ContainsRegex("dav-2201, left out: median error [3-9][0-9]\\..* of 12 rows"));
  const CommandResult again = Fit(ReadFile(project_.folder() / "report.csv"));
  EXPECT_EQ(again.output, result.output) << again;
}

TEST_F(Calibrate, ReadsATableAsASpreadsheetSavesItAndInOtherUnits) {
  const std::string table =
      Table("\xEF\xBB\xBFProgram, Recording, Time_ms,\r\n", "\"{}, \"\"a\"\"\", launch-{}.recording ,{},\r\n", 1e-3);
  const CommandResult result = Fit(table + ",,,\r\n\r\n", {"--recordings", "device", "--out", "new.json"});
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.output, HasSubstr("poke, \"a\""));
  ExpectTruth("new.json");

  const CommandResult tabs =
      Fit(Table("program\tsize\trecording\ttime_us\n", "{}\t\tdevice/launch-{}.recording\t{}\n"));
  ASSERT_EQ(tabs.status, 0) << tabs;
  ExpectTruth("belay-costs.json");
}

TEST_F(Calibrate, ReadsTheSummaryOfTheVendorsProfiler) {
  const std::string table =
      Table("Device_id,Op Name,Task Duration(us),aiv_vec_time(us)\n0,aclnnZeros,3.1,N/A\n", "0,_Z4{0}Phi,{2},N/A\n");
  EXPECT_THAT(Fit(table).errors, HasSubstr("name the same program's recordings with --recordings"));
  EXPECT_THAT(Fit(table + "0,poke,1,0\n", {"--recordings", "device"}).errors,
              HasSubstr("row 15: the device launched poke more often"));
  const CommandResult result = Fit(table, {"--recordings", "device"});
  ASSERT_EQ(result.status, 0) << result;
  ExpectTruth("belay-costs.json");
}

TEST_F(Calibrate, RefusesBadInputWithTheRowAndTheCauseAndWritesNothing) {
  const std::string recording = ReadFile(project_.folder() / "device/launch-1.recording");
  project_.Write("newer.recording", "belay recording 7" + recording.substr(recording.find('\n')));
  project_.Write("short.recording", recording.substr(0, recording.size() - 9));
  const std::string start = "program,part,recording,time_us\nload,,device/launch-1.recording,9\n";
  const std::pair<std::string, std::string> refusals[] = {
      {"program,recording,duration\na,b,1\n", "row 1: no column is named \"duration\""},
      {"program,recording,time_s\na,b,1\n", "row 1: the column time_s has no known unit"},
      {"program,recording,time_us,time_ms\na,b,1,1\n", "row 1: two columns give time"},
      {"program,time_us\na,1\n", "row 1: the column recording is missing"},
      {"program;recording;time_us\na;b;1,5\n", "row 2: time_us is \"1,5\""},
      {"program,recording,time_us,aiv_mte2_ms\na,b,10,9\n", "row 2: aiv_mte2 takes 9000 us and the whole launch 10 us"},
      {start + "load,,device/launch-2.recording,9 us\n", "row 3: time_us is \"9 us\""},
      {start + "load,,device/launch-2.recording,9,5\n", "row 3: it has 5 cells, and the heading has 4"},
      {start + "load,,\"device/launch-2.recording,9\n", "row 3: a quotation mark is not closed"},
      {start + "load,Ascend1,device/launch-2.recording,9\n", "row 3: no part is named \"Ascend1\""},
      {start + "load,Ascend910B4,device/launch-2.recording,9\n",
       "row 3: it was measured on Ascend910B4 and recorded for Ascend910B1"},
      {start + "load,,newer.recording,9\n", "newer.recording: it has the version 7, and this Belay reads 1"},
      {start + "load,,short.recording,9\n", "short.recording: it is damaged or cut short"},
      {start + "load,,kernels.asc,9\n", "kernels.asc: it is no recording"}};
  for (const auto& [table, words] : refusals) {
    const CommandResult result = Fit(table);
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.errors, HasSubstr(words));
  }
  EXPECT_FALSE(std::filesystem::exists(project_.folder() / "belay-costs.json"));
  EXPECT_THAT(Fit(start, {"--report", "times.csv"}).errors, HasSubstr("is the table itself"));

  project_.Write("typo.json", R"({"version": 1, "chips": {"dav-2201": {"constants": {"lunch_ns": 5}}}})");
  const CommandResult result =
      project_.Run({"belay", "profile", "--cce-auto-sync=off", "kernels.asc", "--costs", "typo.json"});
  EXPECT_EQ(result.status, 2) << result;
  EXPECT_THAT(result.errors, HasSubstr("typo.json: no constant is named lunch_ns"));
}

}  // namespace
}  // namespace belay::test
