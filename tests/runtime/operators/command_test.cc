// `belay op`, run as a user would.
#include "runtime/frontends/op/npy.h"
#include "runtime/frontends/op/values.h"
#include "tests/support/op_command.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

class OpCommand : public OpCommandTest {
 protected:
  void Save(const std::string& file, std::string_view tensor) const {
    project_.Write(file, frontends::FormatNpy(frontends::TensorSource::Parse(tensor).Generate({}, 0)));
  }
};

TEST_F(OpCommand, RunsTheExampleAndCompilesAgainOnlyForANewKeyOrSource) {
  CopyProject("scaled_add", "my op");
  fs::create_directory_symlink("my op", project_.folder() / "copy");
  Save("x.npy", "float32:2,50:1,2");
  Save("want.npy", "float32:2,50:7,8");
  EXPECT_THAT(Op("copy --input x=x.npy --input y=float32:2,50:3 --attr scale=2 --output z=z.npy"),
              Prints("ScaledAdd on Ascend910B1: 13 blocks, tiling key 0, workspace 0 bytes, tiling data 24 bytes, "
                     "auto-sync on\n"
                     "  z float32[2, 50] in z.npy\n"));
  EXPECT_EQ(Read("z.npy"), Read("want.npy"));

  const std::string other_shape = "copy --input x=float32:999:1 --input y=float32:999:2 --expect z=float32:999:3";
  EXPECT_EQ(Op(other_shape).errors, "");
  const CommandResult large =
      Op("copy --input x=float32:500000:1 --input y=float32:500000:2 --expect z=float32:500000:3");
  EXPECT_THAT(large, Prints(HasSubstr("matches")));
  EXPECT_EQ(large.errors, "belay: compiling scaled_add.cpp for tiling key 1\n");

  std::string kernel = Read("copy/op_kernel/scaled_add.cpp");
  project_.Write("copy/op_kernel/scaled_add.cpp", kernel.replace(kernel.find("Add(out"), 3, "Sub"));
  const CommandResult edited = Op(other_shape);
  EXPECT_EQ(edited.status, 1);
  EXPECT_THAT(edited.output, AllOf(HasSubstr("differs in 999 of 999"), HasSubstr("is 1, and should be 3")));
}

TEST_F(OpCommand, ChoosesTheChipByThePartAndRunsNothingForNoElements) {
  EXPECT_THAT(Op("select --soc Ascend950PR_9589 --input x=int16:2:1,3 --input limit=int64::2 --input total=int32: "
                 "--expect y=int16:1:3"),
              Prints(HasSubstr("Select on Ascend950PR_9589")));
  EXPECT_THAT(Op("scaled_add --input x=float16:0,3 --input y=float16:0,3"),
              Prints(HasSubstr("no kernel runs\n  z float16[0, 3]")));
}

TEST_F(OpCommand, PassesListsOptionalInputsTilingClassesAndTheWorkspace) {
  const std::string line = "sum_list --check --input x=float32:9:1 --input x=float32:9:10 --attr weights=2,3";
  EXPECT_THAT(Op(line + " --expect y=float32:9:32"), Prints(HasSubstr("tiling key 10, workspace 16781312 bytes")));
  EXPECT_THAT(Op(line + " --input bias=float32:9:100 --expect y=float32:9:132"), Prints(HasSubstr("matches")));
}

TEST_F(OpCommand, DecodesTemplateKeysAndLetsTheKernelShapeAndUpdateOutputs) {
  const std::string line = "select --input limit=int64::2 --input total=int32::40 --attr negate=true";
  EXPECT_THAT(Op(line + " --check --input x=int32:4:5,1,3,2 --expect y=int32:2:-5,-3 --expect count=int32:2:2,7 "
                        "--expect total=int32::42"),
              Prints(HasSubstr("tiling key 259")));
  EXPECT_THAT(Op(line + " --input x=int16:4"),
              FailsWith("the tiling key 262 stands for T = 6, kNegates = 1, and no combination here selects that; "
                        "the first selects keys such as 3"));
}

TEST_F(OpCommand, FailsAnOutputThatWasNotWrittenWhateverIsExpected) {
  project_.Write("y.bin", "precious");
  const std::string line = "partial_copy --input x=float16:64:0 --attr count=";
  EXPECT_THAT(Op(line + "64 --expect y=float16:64:0"), Prints(HasSubstr("matches")));
  EXPECT_THAT(Op(line + "48 --check --strict"), FailsWith("nothing has written 32 of them"));
  const std::pair<const char*, const char*> cases[] = {
      {"0 --expect y=float16:64:0", "y float16[64] was never written\n"},
      {"0 --expect y=float16:64:nan", "y float16[64] was never written\n"},
      {"0 --output y=y.bin", "y float16[64] was never written\n"},
      {"0", "y float16[64] was never written\n"},
      {"48 --expect y=int8:64:0 --atol 1e9", "was never written in 16 of 64 values, first at [48]"}};
  for (const auto& [options, report] : cases) {
    const CommandResult result = Op(line + options);
    EXPECT_EQ(result.status, 1) << options;
    EXPECT_THAT(result.output, HasSubstr(report)) << options;
  }
  EXPECT_EQ(Read("y.bin"), "precious");
}

TEST_F(OpCommand, ReadsAndWritesRawFilesAndKeepsTheirPermissions) {
  std::string halves;
  for (int i = 0; i < 16; ++i) halves += std::string("\x00\x3C\x00\xC0", 4);  // 1 and -2.
  project_.Write("in/x.bin", halves);
  project_.Write("y.bin", "");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(project_.folder() / "y.bin", mode);
  const std::string line = "partial_copy --attr count=32 --input x=";
  EXPECT_THAT(Op(line + "float16:2,16:in/x.bin --output y=y.bin --expect y=float32:2,16:1,-2"),
              Prints(HasSubstr("matches")));
  EXPECT_EQ(Read("y.bin"), halves);
  EXPECT_EQ(fs::status(project_.folder() / "y.bin").permissions(), mode);
  EXPECT_THAT(Op(line + "float16:32:1,-2 --expect y=y.bin"), Prints(HasSubstr("matches")));

  project_.Write("notes.cpp", "precious");
  Save("x.npy", "float16:32");
  const std::pair<const char*, const char*> mistakes[] = {
      {"float16:33:y.bin", "cannot read y.bin: it has 64 bytes, and float16[33] takes 66"},
      {"float16:16:y.bin", "it has 64 bytes, and float16[16] takes 32"},
      {"y.bin", "a raw file has no type and no shape; give them as in float16:8,1024:y.bin"},
      {"float16:y.bin", "a raw file has no type and no shape"},
      {"float16:32:absent.dat", "cannot read absent.dat: No such file"},
      {"float16:96:x.npy", "x.npy is a .npy file of the shape [32]"},
      {"float16:64 --expect y=y.bin", "it has 64 bytes, and float16[64] takes 128"},
      {"float16:32 --expect y=y.bin --output y=./y.bin", "which --expect reads"},
      {"float16:32 --output y=notes.cpp", "notes.cpp is a source file"},
      {"float16:32 --atol 1", "need --expect"},
      {"float16:32 --expect y=y.bin --compile 0", "run no kernel"}};
  for (const auto& [options, cause] : mistakes) EXPECT_THAT(Op(line + options), FailsWith(cause));
  EXPECT_EQ(Read("y.bin"), halves);
  EXPECT_EQ(Read("notes.cpp"), "precious");
}

TEST_F(OpCommand, FollowsNewHeadersAndTheProjectsChoiceOfAutoSyncThoughTheCacheIsDeleted) {
  CopyProject("partial_copy", "mine");
  const std::string line = "mine --check --input x=float16:16 --attr count=16";
  project_.Write("mine/op_host/CMakeLists.txt", "# --cce-auto-sync=off");
  EXPECT_THAT(Op(line), Prints(HasSubstr("1 block")));
  project_.Write("mine/op_host/CMakeLists.txt", "add_ops_compile_options(OPTIONS --cce-auto-sync=off)");
  EXPECT_THAT(Op(line), FailsWith("[pipe-race]"));
  EXPECT_THAT(Op("mine --input x=float16:N --attr count=16 --dim N=16..16 --sweep").output,
              HasSubstr("blocks 1: FAILED"));
  project_.Write("mine/op_kernel/kernel_operator.h", "#error a new header of the kernel");
  EXPECT_THAT(Op(line), FailsWith("a new header of the kernel"));
  project_.Write("mine/op_host/register/op_def_registry.h", "#error a new header of the host code");
  EXPECT_THAT(Op(line), FailsWith("a new header of the host code"));

  // This compiler deletes the cache once, before the first link.
  project_.Write("wrapper", R"sh(#!/bin/bash
[[ "$*" == *-shared* ]] && mkdir deleted 2>/dev/null && rm -r cache
exec "$(BELAY_CLANG= belay info | sed -n 's/^ *compiler *//p')" "$@")sh");
  fs::permissions(project_.folder() / "wrapper", fs::perms::owner_all);
  fs::remove_all(project_.folder() / "mine/op_host/register");
  const CommandResult result =
      project_.Run({"BELAY_CACHE=cache", "BELAY_CLANG=./wrapper", "belay", "op", "mine", "--list"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.errors, HasSubstr("deleted from the cache"));
}

TEST_F(OpCommand, TakesArithmeticInShapesAndDescribesTheOperatorAsJson) {
  EXPECT_THAT(Op("doubling --input x=float32:2*N+1:3 --shape y=(4*N+2)/2 --dim N=5 --expect y=float32:11:6"),
              Prints(HasSubstr("y float32[11] matches")));
  EXPECT_THAT(Op("doubling --list --json"),
              Prints(AllOf(testing::StartsWith(R"({"version": 1, "type": "Doubling")"),
                           HasSubstr(R"({"name": "mistake", "type": "int", "required": false})"))));
}

TEST_F(OpCommand, WarnsOfATilingThatSetsNoWorkspaceSizeOrLeavesABarrierOutOfBatchMode) {
  const std::string line = "doubling --input x=float32:100 --check --strict --attr mistake=";
  EXPECT_THAT(Op(line + "0"), Prints(HasSubstr("2 blocks")));
  EXPECT_THAT(Op(line + "2"), FailsWith("sets no workspace size"));
  EXPECT_THAT(Op(line + "3"), FailsWith("SetScheduleMode(1)"));
}

TEST_F(OpCommand, NamesEachMistakeAndLeavesOutputsAlone) {
  project_.Write("y.npy", "precious");
  Save("cut.npy", "float32:9");
  fs::resize_file(project_.folder() / "cut.npy", 140);
  const std::pair<const char*, const char*> mistakes[] = {
      {"--input x=float32:9",
       "needs --attr weights=VALUE; its attributes are weights (list of float), divisor (optional int)"},
      {"--input x=float32:9 --attr weight=1", "no attribute 'weight'; it has weights"},
      {"--input x=float32:9 --attr weights=a", "--attr weights=a: 'a' is not a number"},
      {"--input w=float32:9 --attr weights=1",
       "--input names 'w', and for SumList it takes x (dynamic), bias (optional)"},
      {"--input x=int8:9 --attr weights=1",
       "does not take x int8 on Ascend910B1; it takes\n  x float32, bias float32 -> y as x"},
      {"--input x=cut.npy --attr weights=1",
       "cannot read cut.npy: its header gives the shape [9], which needs 36 bytes"},
      {"--input x=none.npy --attr weights=1", "cannot read none.npy: No such file"},
      {"--input x=float32:2000 --attr weights=1",
       "2000 elements are too many\nbelay: error: the tiling function of SumList returned GRAPH_FAILED for x "
       "float32[2000]"},
      {"--input x=bfloat16:9 --attr weights=1",
       "tiling chose the key 30, and for these types the kernel has TILING_KEY_IS only for 10, 11, 20"},
      {"--input x=float32:9 --attr weights=1 --attr divisor=2", "asked for no blocks"},
      {"--input x=float32:705 --attr weights=1 --check", "[out-of-bounds]"},
      {"--soc Ascend950PR_9589", "has kernels for ascend910b, and none for Ascend950PR_9589; try --soc Ascend910B1"},
      {"--op Other", "--op: SumList"},
      {"--inptu x=1", "unknown option '--inptu'"}};
  for (const auto& [options, cause] : mistakes)
    EXPECT_THAT(Op(std::string("sum_list --output y=y.npy ") + options), FailsWith(cause));
  EXPECT_EQ(Read("y.npy"), "precious");

  EXPECT_THAT(Op("scaled_add --input x=float32:4"), FailsWith("needs --input y=TENSOR; its inputs are x, y"));
  EXPECT_THAT(
      Op("select --input x=int32:4 --input limit=int64: --input total=int32: --output y=y.npy --output count=no/c.npy"),
      FailsWith("cannot write no/c.npy"));
  const CommandResult unknown_part = Op("sum_list --soc Ascend1");
  EXPECT_EQ(unknown_part.status, 2);
  EXPECT_THAT(unknown_part.errors, HasSubstr("Ascend1 is no known part"));
  EXPECT_THAT(Op("nowhere"), FailsWith("nowhere is no operator project"));
  EXPECT_EQ(Read("y.npy"), "precious");
  EXPECT_EQ(std::distance(fs::directory_iterator(project_.folder()), {}), 2);
}

}  // namespace
}  // namespace belay::test
