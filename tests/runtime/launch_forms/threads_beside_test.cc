#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

constexpr char kProgram[] = R"(#include "acl/acl.h"
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
__simt_vf__ inline void Ask(__ubuf__ int* words, __gm__ int* y) {
  __ubuf__ volatile int* const shared = words;
  for (int round = 1; round <= 3; ++round) {
    if (threadIdx.x == 0) shared[0] = round;
    while (shared[1] < round) {}
    y[threadIdx.x] += shared[2];
    asc_syncthreads();
  }
}
__global__ __vector__ void Serve(__gm__ int* y, int answers) {
  __ubuf__ int words[8];
  __ubuf__ volatile int* const shared = words;
  shared[0] = shared[1] = 0;
  AscendC::PipeBarrier<PIPE_ALL>();
  asc_vf_call<Ask>(dim3(64), words, y + 64 * AscendC::GetBlockIdx());
  for (int round = 1; round <= answers; ++round) {
    while (shared[0] != round) {}
    shared[2] = round * round;
    shared[1] = round;
  }
}
int main(int, char** argv) {
  int *y, host[128];
  aclrtMalloc((void**)&y, sizeof(host), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(y, sizeof(host), 0, sizeof(host));
  Serve<<<2>>>(y, atoi(argv[1]));
  aclrtSynchronizeDevice();
  aclrtMemcpy(host, sizeof(host), y, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
  ::printf("%d %d\n", host[0], host[127]);
})";

TEST(SimtFunctions, RunBesideTheKernelThatTheyWaitFor) {
  const Project project;
  project.Write("k.asc", kProgram);
  const auto run = [&](const char* answers) {
    return project.Run({"belay", "run", "--npu-arch=dav-3510", "k.asc", "--", answers});
  };
  const CommandResult served = run("3");
  EXPECT_EQ(served.output + served.errors, "14 14\n");
  EXPECT_THAT(run("2").errors, testing::HasSubstr("k.asc:8: error: [deadlock]"));
  const CommandResult checked = project.Run({"belay", "check", "--npu-arch=dav-3510", "k.asc", "--", "3"});
  EXPECT_EQ(checked.status, 0) << checked;
  EXPECT_EQ(checked.output, "14 14\n");
}

/// The kernel fetches a row for the threads when they ask, and tells them when it is there.
constexpr char kFetcher[] = R"(#include "acl/acl.h"
#include "c_api/asc_simd.h"
#include "simt_api/asc_simt.h"
__simt_vf__ inline void Use(__ubuf__ int* words, __ubuf__ int* row, __gm__ int* y) {
  __ubuf__ volatile int* const flags = words;
  if (threadIdx.x == 0) flags[0] = 1;
  while (flags[1] == 0) {}
  y[threadIdx.x] = row[threadIdx.x] + 1;
}
__global__ __vector__ void Fetch(__gm__ int* x, __gm__ int* y, bool waits) {
  __ubuf__ int words[8], row[32];
  __ubuf__ volatile int* const flags = words;
  flags[0] = flags[1] = 0;
  asc_sync_pipe(PIPE_ALL);
  asc_vf_call<Use>(dim3(32), words, row, y);
  while (flags[0] == 0) {}
  asc_copy_gm2ub(row, x, 128);
  if (waits) asc_sync_notify(PIPE_MTE2, PIPE_S, EVENT_ID0), asc_sync_wait(PIPE_MTE2, PIPE_S, EVENT_ID0);
  flags[1] = 1;
  asc_sync_pipe(PIPE_ALL);
}
int main(int argc, char**) {
  int *x, *y, last;
  aclrtMalloc((void**)&x, 128, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&y, 128, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, 128, 1, 128);
  Fetch<<<1>>>(x, y, argc > 1);
  aclrtSynchronizeDevice();
  aclrtMemcpy(&last, 4, y + 31, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  ::printf("%x\n", last);
})";

TEST(SimtFunctions, AreOrderedAfterWhatTheirKernelWaitedForBeforeItsSignal) {
  const Project project;
  project.Write("k.asc", kFetcher);
  const CommandResult right = project.Run({"belay", "check", "--npu-arch=dav-3510", "k.asc", "--", "waits"});
  EXPECT_EQ(right.status, 0) << right;
  EXPECT_EQ(right.output, "1010102\n");
  EXPECT_THAT(project.Run({"belay", "check", "--npu-arch=dav-3510", "k.asc"}).errors,
              testing::HasSubstr("k.asc:8: error: [pipe-race]"));
  const CommandResult profiled = project.Run({"belay", "profile", "--npu-arch=dav-3510", "k.asc", "--", "waits"});
  EXPECT_EQ(profiled.status, 0) << profiled;
}

TEST(SimtFunctions, LeaveAWaitThatIsNotVolatileOnlyIfNothingCanEndIt) {
  const Project project;
  project.Write("k.asc", R"(#include "acl/acl.h"
#include "simt_api/asc_simt.h"
__simt_callee__ inline int Plain(__gm__ const int* word) {
  int seen = *word;
  while (seen == 0) { seen = *word; }
  return seen;
}
__simt_callee__ inline int Volatile(__gm__ volatile int* word) {
  while (*word == 0) {}
  return *word;
}
__simt_vf__ inline void Wait(__gm__ int* word, char mode) {
  if (threadIdx.x == 0) printf("%d\n", mode == 'v' ? Volatile(word) : Plain(word));
  if (threadIdx.x == 32 && mode == 's') asc_atomic_add(word, 5);
}
__global__ __vector__ void Start(__gm__ int* word, char mode) { asc_vf_call<Wait>(dim3(64), word, mode); }
int main(int, char** argv) {
  int* word;
  aclrtMalloc((void**)&word, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(word, 4, 0, 4);
  Start<<<1>>>(word, *argv[1]);
})");
  const auto run = [&](const char* command, const char* mode) {
    return project.Run({"belay", command, "--npu-arch=dav-3510", "k.asc", "--", mode});
  };
  const CommandResult signalled = run("run", "signalled"), left = run("run", "plain");
  EXPECT_EQ(signalled.output + signalled.errors, "5\n");
  EXPECT_EQ(left.output, "0\n");
  EXPECT_THAT(left.errors, testing::HasSubstr("the device's compiler may remove it"));
  EXPECT_THAT(run("check", "plain").errors, testing::HasSubstr("k.asc:5: error: [deadlock] no core can end"));
  EXPECT_THAT(run("run", "volatile").errors, testing::HasSubstr("k.asc:9: error: [deadlock]"));
}

TEST(SimtFunctions, ReadAVolatileWordWithTheirLanesInStep) {
  const Project project;
  project.Write("k.asc", R"(#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
__simt_vf__ inline void Claim(__ubuf__ int* word) {
  const int seen = *reinterpret_cast<__ubuf__ volatile int*>(word);
  if (threadIdx.x == 0) asc_atomic_add(word, 5);
  if (threadIdx.x == 31) printf("%d\n", seen);
}
__global__ __vector__ void Start() {
  __ubuf__ int word[8];
  word[0] = 2;
  asc_vf_call<Claim>(dim3(32), word);
}
int main() { Start<<<1>>>(); })");
  const CommandResult result = project.Run({"belay", "run", "--npu-arch=dav-3510", "k.asc"});
  EXPECT_EQ(result.output, "2\n") << result;
}

TEST(UndocumentedCalls, FillUnderTheMaskAndNameTheCore) {
  const Project project;
  project.Write("k.asc", R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void Fill() {
  const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 64);
  Duplicate(tile, 1, 64);
  SetVectorMask<int32_t>(0, 0b101);
  DuplicateIntrinsicsImpl((__ubuf__ int32_t*)tile.GetPhyAddr(), 7, 1, 1, 8);
  PipeBarrier<PIPE_ALL>();
  if (GetBlockIdxImpl() == 1) printf("%d%d%d%d %ld\n", tile(0), tile(1), tile(2), tile(3), GetSubBlockIdxImpl());
}
int main() { Fill<<<2>>>(); })");
  EXPECT_EQ(project.Run({"belay", "run", "k.asc"}).output, "7171 0\n");
}

TEST(LocalTensor, GoesToAFileInTheCpuMode) {
  const Project project;
  project.Write("k.asc", R"(#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void Save() {
  const AscendC::LocalTensor<int16_t> tile(AscendC::TPosition::VECCALC, 0, 16);
  AscendC::Duplicate(tile, int16_t{0x4241}, 16);
  AscendC::printf("%d %d\n", tile[14].ToFile("tile.bin"), tile.ToFile("absent/tile.bin"));
}
int main() { Save<<<1>>>(); })");
  EXPECT_EQ(project.Run({"belay", "run", "-DASCENDC_CPU_DEBUG=1", "k.asc"}).output, "0 -1\n");
  EXPECT_EQ(ReadFile(project.folder() / "tile.bin"), "ABAB");
}

}  // namespace
}  // namespace belay::test
