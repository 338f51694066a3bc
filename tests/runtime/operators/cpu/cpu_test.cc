// Operators for the AI CPU, over a small framework that has opbase's layout.
#include "tests/support/op_command.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class CpuOperator : public OpCommandTest {
 protected:
  static std::string Projects() { return SourceFolder() / "tests/runtime/operators/cpu"; }

  CommandResult KeepAbove(const std::string& options) const {
    return Op(Projects() + "/repository/keep_above --input x=int32:2,3:-1,5,2,-7,9,3 " + options);
  }
  CommandResult Ramp(const std::string& options) const {
    return Op(Projects() +
              "/repository/ramp --input start=float32::7 --input start=float32::100 --attr rows=[[1],[20,30]] " +
              options);
  }
  void CopyRamp() const {
    std::filesystem::copy(Projects() + "/repository/ramp", project_.folder() / "ramp",
                          std::filesystem::copy_options::recursive);
  }
};

TEST_F(CpuOperator, RunsAndShapesItsOutput) {
  EXPECT_THAT(KeepAbove("--expect y=int32:4:5,2,9,3"),
              Prints(AllOf(HasSubstr("KeepAbove on Ascend910B1: AI CPU\n"), HasSubstr("y int32[4] matches"))));
  EXPECT_EQ(KeepAbove("--expect y=int32:4:5,2,9,4").status, 1);
}

TEST_F(CpuOperator, FindsAnInputAtItsPlaceWhenAnEarlierOneIsLeftOut) {
  EXPECT_THAT(KeepAbove("--input limit=int32:1:4 --expect y=int32:2:5,9"), Prints(HasSubstr("y int32[2] matches")));
}

TEST_F(CpuOperator, IsChecked) {
  EXPECT_EQ(KeepAbove("--check --strict --expect y=int32:4:5,2,9,3").status, 0);
  EXPECT_THAT(KeepAbove("--check --attr mistake=overrun").errors,
              HasSubstr("keep_above_aicpu.cpp:22: error: [out-of-bounds]"));
}

TEST_F(CpuOperator, MustWriteAllOfItsOutput) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "memcpy is the sanitizer's, so the checker cannot follow it";
  EXPECT_THAT(KeepAbove("--check --attr mistake=gap").errors, HasSubstr("[uninitialized]"));
}

TEST_F(CpuOperator, IgnoresTheProtocOfAPythonEnvironment) {
  project_.Write("environment/protoc", "#!/bin/sh\nexit 1\n");
  const std::string script = "chmod +x environment/protoc; PATH=$PWD/environment:$PATH belay op \"$0\" \"$@\"";
  EXPECT_THAT(project_.Run({"bash", "-ec", script, Projects() + "/repository/keep_above", "--input", "x=int32:2:-1,5",
                            "--expect", "y=int32:1:5"}),
              Prints(HasSubstr("y int32[1] matches")));
}

TEST_F(CpuOperator, FailsWithTheCause) {
  const CommandResult refused = Op(Projects() + "/repository/keep_above --input x=float32:4");
  EXPECT_THAT(refused, AllOf(FailsWith("x must hold integers"), FailsWith("has returned 1")));
  EXPECT_THAT(KeepAbove("--attr mistake=throw"), FailsWith("the kernel of KeepAbove threw 'no luck'"));
  EXPECT_THAT(KeepAbove("--attr mistake=grow"), FailsWith("a shape that does not fit in its int32[6]"));
  EXPECT_THAT(Op("scaled_add --ai-cpu --list"), FailsWith("has no folder op_kernel_aicpu"));
}

TEST_F(CpuOperator, HoldsItsDefinitionToTheDocumentedValues) {
  const std::string on_host = R"(-DPROCESSOR=HostCPU().OpkernelLib("CUSTHOSTCPUKernel").Engine)";
  EXPECT_THAT(KeepAbove(on_host + R"(("DNN_VM_HOST_CPU") --list)"), Prints(HasSubstr("x float32|int32")));
  EXPECT_THAT(KeepAbove(on_host + R"(("DNN_VM_AICPU") -DCOST="7" --list)").errors,
              AllOf(HasSubstr("a custom operator must have 'DNN_VM_HOST_CPU'"), HasSubstr("computeCost to '7'")));
}

TEST_F(CpuOperator, MayBeDefinedByItsPrototypeAndItsTable) {
  EXPECT_THAT(Ramp("--attr step=0.5 --type y=float32 --expect y=float32:5:132,132.5,133,133.5,134"),
              Prints(AllOf(HasSubstr("shard 0 to 2\nshard 2 to 4\nshard 4 to 5\n"), HasSubstr("matches"))));
  EXPECT_THAT(Ramp("--attr step=1 --shape y=5"), FailsWith("y may be float32 or float64"));
  EXPECT_THAT(Ramp("--attr step=1 --shape y=5 --type y=int32"), FailsWith("y float32|float64"));
  EXPECT_THAT(Ramp("--shape y=5"), FailsWith("needs --attr step"));
}

TEST_F(CpuOperator, SaysWhatItLacks) {
  CopyRamp();
  const std::string run = "ramp --input start=float32: --attr step=1 --shape y=5 --type y=float32";
  EXPECT_THAT(Op(run), FailsWith("put a checkout of opbase beside the repository"));
  project_.Write("ramp/op_kernel_aicpu/ramp_aicpu.cpp", "");
  EXPECT_THAT(Op(run + " -I" + Projects() + "/opbase"), FailsWith("has a REGISTER_CPU_KERNEL for Ramp"));
  project_.Write("ramp/op_kernel_aicpu/ramp.json", "{\"Ramp\": ");
  EXPECT_THAT(Op(run), FailsWith("ramp.json"));
}

TEST_F(CpuOperator, RunsItsOwnGoogleTestCases) {
  const auto run = [&](const char* expected) {
    return project_.Run({expected, "belay", "op", Projects() + "/repository/keep_above", "--gtest"});
  };
  EXPECT_THAT(run("EXPECTED=4"), Prints(HasSubstr("[  PASSED  ] 1 test")));
  EXPECT_EQ(run("EXPECTED=5").status, 1);
  EXPECT_THAT(KeepAbove("--gtest"), FailsWith("cannot go with --input"));
}

}  // namespace
}  // namespace belay::test
