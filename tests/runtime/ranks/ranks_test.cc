// Several ranks, through the steps of ranks.asc.
#include "tests/support/stepped_program.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Ranks : public SteppedProgram {
 protected:
  Ranks() : SteppedProgram("tests/runtime/ranks/ranks.asc") {}

  /// Starts rank 0 in one network namespace and the others in a second.
  CommandResult OnTwoMachines(int ranks, const std::string& steps) const {
    const std::string script = Source().parent_path() / "two_machines.sh";
    return Shell("unshare --map-root-user --net true || exit 99; unshare --map-root-user --net " + script +
                 " \"$STEPS\" " + std::to_string(ranks) + " " + steps);
  }

  static constexpr int kNoNamespaces = 99;
};

TEST_F(Ranks, EveryCollectiveIsRight) {
  EXPECT_THAT(Belay("run", "threads 8 collectives"), PassesInSilence());
  EXPECT_THAT(Belay("check --strict", "threads 3 collectives"), PassesInSilence());
  EXPECT_THAT(Belay("check --strict", "processes 3 collectives"), PassesInSilence());
  EXPECT_THAT(Belay("run --ranks 10", "alone 10 collectives"), PassesInSilence());
}

TEST_F(Ranks, ResultsHaveTheSameBitsHoweverRanksAreStarted) {
  const CommandResult threads = Belay("run", "threads 3 bits");
  ASSERT_EQ(threads.status, 0) << threads;
  ASSERT_EQ(threads.output.size(), 17);
  EXPECT_EQ(Belay("run", "processes 3 bits").output, threads.output);
  const CommandResult machines = OnTwoMachines(3, "bits");
  if (machines.status == kNoNamespaces) GTEST_SKIP() << "network namespaces cannot be made here: " << machines.errors;
  EXPECT_EQ(machines.status, 0) << machines;
  EXPECT_EQ(machines.output, threads.output);
}

TEST_F(Ranks, SpanMachines) {
  const CommandResult collectives = OnTwoMachines(3, "collectives");
  if (collectives.status == kNoNamespaces)
    GTEST_SKIP() << "network namespaces cannot be made here: " << collectives.errors;
  EXPECT_THAT(collectives, PassesInSilence());
  EXPECT_THAT(OnTwoMachines(2, "server fixed"), PassesInSilence());
  EXPECT_THAT(OnTwoMachines(3, "batch"), PassesInSilence());
  EXPECT_THAT(OnTwoMachines(3, "die").errors, HasSubstr("rank 1 has died, or its machine cannot be reached"));
}

struct Mistake {
  std::string step, kind, words;
};

class RankMistake : public Ranks, public testing::WithParamInterface<Mistake> {};

TEST_P(RankMistake, IsReportedAndNotOnceFixed) {
  const auto& [step, kind, words] = GetParam();
  for (const std::string mode : {"threads 2 ", "processes 2 "}) {
    SCOPED_TRACE(mode);
    const CommandResult result = Belay("check", mode + step);
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("error: [" + kind + "]"), HasSubstr(words)));
    EXPECT_THAT(Belay("check --strict", mode + step + " fixed"), PassesInSilence());
  }
  for (const std::string seed : {"1", "2"})
    EXPECT_THAT(Belay("run --shake " + seed, "threads 2 " + step + " fixed"), PassesInSilence());
}

const Mistake kMistakes[] = {{"flag_first", "rank-race", "from offset 1024"},
                             {"launches", "rank-race", "from offset 1024"},
                             {"halves", "rank-race", "from offset 1536"},
                             {"summed", "rank-race", "from offset 1024"},
                             {"packet", "rank-race", "each aligned 512 bytes"},
                             {"server", "rank-race", "call Wait for that turn"},
                             {"overrun", "out-of-bounds", "992 past its end"},
                             {"wait_first", "deadlock", "rank 1 polls offset 0 of the in-window of rank 1"},
                             {"wrong_flag", "deadlock", "rank 1 polls offset 0 of the in-window of rank 1"},
                             {"both_send", "deadlock", "Send"}};

INSTANTIATE_TEST_SUITE_P(, RankMistake, testing::ValuesIn(kMistakes), [](const auto& each) { return each.param.step; });

TEST_F(Ranks, AKernelsCollectivesAreRight) {
  EXPECT_THAT(Belay("check --strict", "threads 3 scatter"), PassesInSilence());
  EXPECT_THAT(Belay("check --strict", "processes 3 batch"), PassesInSilence());
}

TEST_F(Ranks, TheContextOfA3LeadsToTheWindowsToo) {
  EXPECT_THAT(Belay("check --strict --soc Ascend910_9362", "threads 3 no_handshake fixed"), PassesInSilence());
}

TEST_F(Ranks, WindowsCarryDataRoundARing) {
  EXPECT_THAT(Belay("run", "threads 8 no_handshake fixed"), PassesInSilence());
  EXPECT_THAT(Belay("check --strict", "processes 4 launches fixed"), PassesInSilence());
}

TEST_F(Ranks, ShakeShowsAMissingHandshake) {
  int failures = 0;
  for (const std::string seed : {"1", "2", "3", "4"})
    failures += Belay("run --shake " + seed, "threads 3 no_handshake").status == 3 ? 1 : 0;
  EXPECT_GT(failures, 0);
}

TEST_F(Ranks, ADeadlockEndsAnUncheckedRunToo) {
  EXPECT_THAT(Belay("run", "processes 3 wait_first"), Ends(3, "no rank can go on"));
}

TEST_F(Ranks, AnotherDevicesMemoryNeedsPeerAccess) {
  EXPECT_THAT(Belay("run", "threads 2 other_device"), Ends(3, "aclrtDeviceEnablePeerAccess"));
  EXPECT_THAT(Belay("check --strict", "threads 2 other_device fixed"), PassesInSilence());
}

TEST_F(Ranks, ProcessesShareMemoryAndEvents) {
  EXPECT_THAT(Belay("check --strict", "processes 3 physical"), PassesInSilence());
  EXPECT_THAT(Belay("run", "processes 2 no_leave"), Ends(0, "aclrtIpcMemImportByKey"));
}

TEST_F(Ranks, MemoryThatItsOwnerHasFreedIsReported) {
  EXPECT_THAT(Belay("check", "processes 2 free").errors, HasSubstr("which its owner has freed"));
  EXPECT_THAT(Belay("check", "threads 2 free").errors, HasSubstr("it may have been freed"));
  EXPECT_THAT(Belay("check --strict", "processes 2 free fixed"), PassesInSilence());
}

TEST_F(Ranks, ADisagreementNamesBothRanks) {
  EXPECT_THAT(Belay("run", "threads 2 count"), Ends(3, "the ranks disagree: rank 0 calls AllReduce (sum) of 256"));
  EXPECT_THAT(Belay("run", "processes 3 call"), Ends(3, "rank 1 calls Barrier"));
}

TEST_F(Ranks, ARankThatDiesEndsTheOthers) {
  EXPECT_THAT(Belay("run", "processes 3 die"), Ends(3, "rank 1 has died"));
  EXPECT_THAT(Belay("run --ranks 2", "alone 2 die_before_flag"), Ends(137, "the process of rank 1"));
}

TEST_F(Ranks, ARankThatNeverArrivesIsNamed) {
  EXPECT_THAT(Shell("HCCL_CONNECT_TIMEOUT=1 belay run \"$STEPS\" -- processes 2 absent"),
              Ends(3, "rank 1 did not arrive"));
}

TEST_F(Ranks, ASlowRankIsNoDeadlock) { EXPECT_THAT(Belay("check --strict", "processes 2 slow"), PassesInSilence()); }

TEST_F(Ranks, AnOperatorGetsItsGroup) {
  const std::string op = "belay op " + (Source().parent_path() / "gather").string() + " --input x=int32:2:{rank},7 ";
  const CommandResult right = Shell(op + "--ranks 2 --check --expect y=int32:4:0,7,1,7");
  EXPECT_EQ(right.status, 0) << right;
  EXPECT_THAT(right.output, HasSubstr("rank 1:   y int32[4]"));
  EXPECT_EQ(Shell(op + "--ranks 2 --check --expect y=int32:4:0,7,0,7").status, 1);
  EXPECT_THAT(Shell(op + "--ranks 2 --output y=y.npy"), Ends(1, "put {rank} in the file's name"));
  EXPECT_THAT(Shell("belay op " + (Source().parent_path() / "gather").string() +
                    " --input x=int32:2 --shape y=2 --attr group=all --check"),
              Ends(1, "--ranks"));
}

TEST_F(Ranks, TilingLearnsTheGroupAndOneRankCompilesForAll) {
  project_.Write("repository/CMakeLists.txt", "add_definitions(-DBUILD_OPEN_PROJECT)");
  // Its source, which would load the vendor's library, is absent.
  project_.Write("repository/common/inc/mc2_hcom_topo_info.h", R"(#include "hccl/hcom.h"
namespace Mc2Hcom {
struct MC2HcomTopology {
  static HcclResult CommGetInstSizeByGroup(const char*, uint32_t*);
  static HcclResult TryGetGroupTopoType(const char*, uint32_t*);
  static HcclResult CommGetCclBufferSizeByGroup(const char*, uint64_t*, HcclComm*);
  static HcclResult CommGetGroupLocalWindowSize(const char*, uint64_t*);
  static HcclResult CommGetHcclBufferByGroup(const char*, void**, uint64_t*);
};
})");
  std::filesystem::copy(Source().parent_path() / "gather", project_.folder() / "repository/gather",
                        std::filesystem::copy_options::recursive);
  project_.Write("repository/gather/op_host/shape.cpp", R"(#include "hcom/hcom_topo_info.h"
#include "mc2_hcom_topo_info.h"
#include "register/op_def_registry.h"
#include "runtime/rt_external_base.h"
#ifndef BUILD_OPEN_PROJECT
#error The repository's build defines this.
#endif
ge::graphStatus Infer(gert::InferShapeContext* context) {
  using Topology = Mc2Hcom::MC2HcomTopology;
  const char* group = context->GetAttrs()->GetStr(0);
  int64_t ranks = 0;
  uint32_t same_ranks = 0, topology = 0;
  uint64_t window = 0, same_window = 0;
  HcclComm comm = nullptr;
  char chip[5] = "", too_short[4];
  ge::HcomTopoInfo::Instance().GetGroupRankSize(group, ranks);
  ge::HcomTopoInfo::Instance().GetGroupLocalWindowSize(group, window);
  Topology::CommGetInstSizeByGroup(group, &same_ranks);
  Topology::TryGetGroupTopoType(group, &topology);
  Topology::CommGetCclBufferSizeByGroup(group, &same_window, &comm);
  rtGetSocSpec("version", "NpuArch", chip, sizeof(chip));
  printf("%ld %u ranks, %lu %lu bytes, mesh %d, chip %s %d\n", ranks, same_ranks, window, same_window,
         topology == COMM_TOPO_1DMESH, chip, rtGetSocSpec("version", "NpuArch", too_short, sizeof(too_short)) != 0);
  *context->GetOutputShape(0) = {ranks * context->GetInputShape(0)->GetDim(0)};
  return ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(GatherRanks).InferShape(Infer);)");
  const CommandResult result =
      Shell("HCCL_BUFFSIZE=4 belay op repository/gather --ranks 3 --input x=int32:2:{rank},7 2>&1 | sort | uniq -c");
  EXPECT_THAT(result.output, AllOf(HasSubstr("3 3 3 ranks, 4194304 4194304 bytes, mesh 1, chip 2201 1\n"),
                                   HasSubstr("rank 2:   y int32[6]"), HasSubstr(" 1 belay: compiling host code"),
                                   HasSubstr(" 1 belay: compiling gather_ranks")));
}

TEST_F(Ranks, TheProfileShowsEachRankAndItsWaits) {
  const CommandResult result = Belay("profile", "threads 2 server fixed");
  EXPECT_THAT(result, Ends(0, "rank 0          link times are uncalibrated"));
  EXPECT_THAT(result.errors, AllOf(HasSubstr("rank 1  "), HasSubstr("Wait")));
}

}  // namespace
}  // namespace belay::test
