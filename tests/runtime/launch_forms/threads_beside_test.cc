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
