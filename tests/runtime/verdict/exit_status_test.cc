// A command passes only if it has looked at every process of its tree, and none of them met an error.
#include <nlohmann/json.hpp>

#include "tests/runtime/verdict/steps.h"

namespace belay::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

using ExitStatus = Steps;

TEST_F(ExitStatus, OfACheckFollowsTheErrorsOfEveryProcessHoweverItEnds) {
  EXPECT_THAT(Belay("check", "first"), PassesInSilence());
  for (const char* steps : {"racy _exit", "racy quick_exit", "fork racy", "fork racy kill", "detach sleep=200 racy"})
    EXPECT_THAT(Belay("check", steps), Ends(1, "belay: 1 error and 0 warnings")) << steps;
}

TEST_F(ExitStatus, UnderTheVariableAloneCoversExitsThatSkipHandlersAndForks) {
  Build();
  EXPECT_THAT(Shell("BELAY_CHECK=1 ./steps first _exit"), PassesInSilence());
  for (const std::string steps : {"racy _exit", "racy quick_exit", "fork racy kill"})
    EXPECT_THAT(Shell("BELAY_CHECK=1 ./steps " + steps), Ends(1, "[pipe-race]")) << steps;
  EXPECT_THAT(Shell("BELAY_CHECK_STRICT=1 ./steps racy"), Ends(1, "[pipe-race]")) << "an option turns the checker on";
  EXPECT_THAT(Shell("BELAY_CHECK=0 BELAY_CHECK_STRICT=1 ./steps racy"), PassesInSilence());
  EXPECT_THAT(Shell("BELAY_CHECK=yes ./steps racy"), Ends(2, "BELAY_CHECK is 'yes', and must be 1 or 0"));
}

TEST_F(ExitStatus, IsTheProgramsOwnIfThatFails) {
  EXPECT_EQ(Shell("belay run sh -- -c 'exit 7'").status, 7);
  EXPECT_THAT(Shell("belay check \"$STEPS\" -- racy kill; echo $?").output, HasSubstr("137"));
}

TEST_F(ExitStatus, FailsIfAProcessDiesWithinALaunch) {
  EXPECT_THAT(Belay("run", "fork alarm=100 endless"), Ends(1, "a process ended in the middle of a launch"));
}

TEST_F(ExitStatus, FailsAfterAStoppedLaunchWhateverIsFilteredOut) {
  project_.Write("all.supp", "belay-suppressions 1\n* kernel:*\n");
  for (const char* command : {"run", "profile", "check --only pipe-race", "check --suppressions all.supp"})
    EXPECT_THAT(Belay(command, "first asserts"), Ends(1, At("assertion") + "error: [assertion]")) << command;
  EXPECT_THAT(Belay("check --only pipe-race", "second-faults"), Ends(1, At("store") + "error: [out-of-bounds]"));
}

TEST_F(ExitStatus, FailsIfNoKernelRan) {
  ASSERT_EQ(Belay("profile --out known", "first").status, 0);
  EXPECT_THAT(Belay("check", ""), Ends(1, "no kernel ran under Belay"));
  EXPECT_THAT(Shell("belay check true"), Ends(1, "no kernel ran under Belay"));
  EXPECT_THAT(Shell("belay profile --baseline known/summary.json true"), Ends(1, "nothing was compared"));
  EXPECT_THAT(Belay("run", ""), PassesInSilence());
}

TEST_F(ExitStatus, ReachesACommandFromTheCommandsBelowIt) {
  EXPECT_THAT(Shell("belay check bash -- -c 'belay run \"$STEPS\" -- racy || true'"), Ends(1, "[pipe-race]"));
}

using Baseline = Steps;

TEST_F(Baseline, CoversEveryProcessAndEveryKernel) {
  ASSERT_EQ(Belay("profile --out known", "first fork second").status, 0);
  EXPECT_EQ(json::parse(Read("known/summary.json"))["kernels"].size(), 2);
  EXPECT_THAT(Read("known/trace.json") + Read("known/trace-2.json"),
              testing::AllOf(HasSubstr("first"), HasSubstr("second")));
  const std::string compare = "profile --baseline known/summary.json";
  EXPECT_EQ(Belay(compare, "first second").status, 0);
  EXPECT_THAT(Belay(compare, "second first=100 _exit"), Ends(1, "past the threshold"));
  EXPECT_THAT(Belay(compare, "second fork first=100 kill"), Ends(1, "past the threshold"));
  EXPECT_THAT(Belay(compare, "first"), Ends(1, "kernel second of the baseline was not launched"));
  EXPECT_THAT(Belay(compare, "first second second-faults"), Ends(1, "[out-of-bounds]"));
}

TEST_F(Baseline, IsNeverReplacedByTheRunThatIsComparedWithIt) {
  ASSERT_EQ(Belay("profile", "first").status, 0);
  const std::string known = Read("belay-profile/summary.json");
  EXPECT_THAT(Belay("profile --baseline belay-profile/summary.json", "first=100"), Ends(1, "summary.new.json"));
  EXPECT_EQ(Read("belay-profile/summary.json"), known);
  EXPECT_NE(Read("belay-profile/summary.new.json"), known);
  EXPECT_EQ(
      Shell("chmod 640 belay-profile/*; belay profile \"$STEPS\" -- first; stat -c %a belay-profile/* | uniq").output,
      "640\n");
}

using Sarif = Steps;

std::vector<std::string> RulesIn(const std::string& log) {
  std::vector<std::string> rules;
  const json parsed = json::parse(log);
  for (const json& result : parsed["runs"][0]["results"]) rules.push_back(result["ruleId"]);
  return rules;
}

TEST_F(Sarif, HoldsEachFindingOfAllProcessesOnce) {
  Build();
  project_.Write(
      "out/CTestTestfile.cmake",
      "add_test(a ../steps racy kill)\nadd_test(b ../steps racy second-faults)\nadd_test(c ../steps first)\n");
  const auto both = testing::UnorderedElementsAre("pipe-race", "out-of-bounds");
  EXPECT_NE(Shell("BELAY_CHECK_SARIF=$PWD/variable.sarif ctest --test-dir out -j3").status, 0);
  EXPECT_THAT(RulesIn(Read("variable.sarif")), both);
  EXPECT_NE(Shell("belay check --sarif command.sarif ctest -- --test-dir out").status, 0);
  EXPECT_THAT(RulesIn(Read("command.sarif")), both);
  // A command starts the log afresh, and keeps its permissions.
  EXPECT_EQ(
      Shell("chmod 640 *.sarif; belay check --sarif command.sarif ./steps -- first; stat -c %a command.sarif").output,
      "640\n");
  EXPECT_THAT(RulesIn(Read("command.sarif")), testing::IsEmpty());
}

TEST_F(Sarif, NeverTakesThePlaceOfAnotherFile) {
  Build();
  project_.Write("helper.cpp", "int Helper() { return 0; }\n");
  EXPECT_THAT(Belay("check --sarif helper.cpp", "first"), Ends(2, "helper.cpp is not a SARIF file"));
  EXPECT_THAT(Shell("BELAY_CHECK_SARIF=helper.cpp ./steps first"), Ends(2, "helper.cpp is not a SARIF file"));
  EXPECT_EQ(Read("helper.cpp"), "int Helper() { return 0; }\n");
}

TEST_F(Steps, ACheckerOptionOfAnOperatorTurnsTheCheckerOn) {
  const std::string op = "belay op " + (SourceFolder() / "docs/examples/scaled_add").string();
  EXPECT_EQ(Shell(op + " --input x=float16:64 --input y=float16:64 --sarif out.sarif").status, 0);
  EXPECT_THAT(RulesIn(Read("out.sarif")), testing::IsEmpty());
}

}  // namespace
}  // namespace belay::test
