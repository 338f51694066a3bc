// Whole programs, since the checker sees a thread's accesses only in code that is built for it.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr char kGrid[] = R"(#include <string>
#include <vector>
#include "acl/acl.h"
#include "simt_api/asc_simt.h"
__global__ void Spread(int* out, bool syncs) {
  extern __ubuf__ int tile[];
  const int rank = threadIdx.y * blockDim.x + threadIdx.x, block = blockIdx.y * gridDim.x + blockIdx.x;
  tile[rank] = block * 64 + rank;
  if (syncs) asc_syncthreads();
  out[block * 64 + rank] = tile[rank / 2];
}
__global__ void __launch_bounds__(64) Total(int* data, bool fences) {
  __ubuf__ bool is_last;
  if (threadIdx.x == 0) data[2 + blockIdx.x] = blockIdx.x + 1;
  if (fences) asc_threadfence();
  if (threadIdx.x == 0) is_last = asc_atomic_add(data, 1) == gridDim.x - 1;
  asc_syncthreads();
  if (is_last && threadIdx.x < gridDim.x) asc_atomic_add(data + 1, data[2 + threadIdx.x]);
}
__global__ void Histogram(int* out, bool syncs) {
  __ubuf__ int count[1];
  count[0] = 0;
  asc_syncthreads();
  asc_atomic_add(count, 1);
  if (syncs) asc_syncthreads();
  if (threadIdx.x == 40) out[blockIdx.x] = count[0];
}
__global__ void Copy(int* data, int from) { data[threadIdx.x] = data[from + threadIdx.x]; }
int main(int, char** argv) {
  const std::string name = argv[1];
  const bool right = argv[2][0] == 'r';
  std::vector<int> host(384);
  int* data;
  aclrtMalloc((void**)&data, 1536, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, 1536, 0, 1536);
  if (name == "spread") Spread<<<dim3(3, 2), dim3(8, 8), 256, nullptr>>>(data, right);
  if (name == "shared") Spread<<<1, 64, right ? 256 : 217 * 1024>>>(data, true);
  if (name == "dynamic") Spread<<<1, 64, right ? 256 : 248>>>(data, true);
  if (name == "total") Total<<<5, 64>>>(data, right);
  if (name == "bounds") Total<<<5, right ? 64 : 65>>>(data, true);
  if (name == "histogram") Histogram<<<2, 64>>>(data, right);
  if (name == "copy") Copy<<<1, 64>>>(data, right ? 320 : 321);
  if (aclrtSynchronizeDevice() != ACL_SUCCESS) return 1;
  aclrtMemcpy(host.data(), 1536, data, 1536, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d %d", host[1], host[383]);
})";

TEST(SimtPrograms, AreSilentWhenRightAndReportedWhenWrong) {
  const Project project;
  project.Write("grid.asc", kGrid);
  const CommandResult built =
      project.Run({"belay-cc", "--npu-arch=dav-3510", "--enable-simt", "--sanitizer", "grid.asc", "-o", "grid"});
  ASSERT_EQ(built.status, 0) << built;
  const struct {
    const char *name, *output;
    std::vector<const char*> finding;
  } cases[] = {
      {"spread",
       "0 351",
       {"grid.asc:10: error: [thread-race] thread (1, 0, 0) of block (0, 0, 0) reads 4 bytes of UB",
        "grid.asc:8: note: written here"}},
      {"shared", "0 0", {"[capacity]"}},
      {"dynamic", "0 0", {"grid.asc:8: error: [out-of-bounds]", "in thread 62 of block 0"}},
      {"total", "15 0", {"grid.asc:18: error: [thread-race]", "asc_threadfence()"}},
      {"bounds", "15 0", {"[bad-parameter] the block has 65 threads"}},
      {"histogram", "64 0", {"grid.asc:24: error: [thread-race]", "grid.asc:26: note: read here"}},
      {"copy", "0 0", {"grid.asc:28: error: [out-of-bounds]", "in thread 63 of block 0"}},
  };
  for (const auto& [name, output, finding] : cases) {
    for (const char* mode : {"run", "check"}) {
      const CommandResult right = project.Run({"belay", mode, "./grid", "--", name, "right"});
      EXPECT_TRUE(right.status == 0 && right.output == output) << name << " " << right;
    }
    const CommandResult wrong = project.Run({"belay", "check", "./grid", "--", name, "wrong"});
    EXPECT_NE(wrong.status, 0) << name;
    for (const char* words : finding) EXPECT_THAT(wrong.errors, HasSubstr(words));
  }
}

constexpr char kHybrid[] = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__simt_vf__ __aicore__ LAUNCH_BOUND(64) inline void Number(__gm__ float* data, int block) {
  data[block * 64 + Simt::GetThreadIdx()] = block + 1;
}
__simt_vf__ inline void Fetch(__ubuf__ float* tile, __gm__ float* data) { tile[threadIdx.x] = data[threadIdx.x ^ 64]; }
__global__ __mix__(0, 1) void Exchange(__gm__ float* data, int mistake) {
  Simt::VF_CALL<Number>(Simt::Dim3{64}, data, GetBlockIdx());
  if (mistake != 1) SyncAll();
  LocalTensor<float> tile(TPosition::VECOUT, 0, 128);
  asc_vf_call<Fetch>(dim3(128), (__ubuf__ float*)tile.GetPhyAddr(), data);
  if (mistake != 2) PipeBarrier<PIPE_ALL>();
  GlobalTensor<float> out;
  out.SetGlobalBuffer(data + 128 * (1 + GetBlockIdx()));
  DataCopy(out, tile, 128);
}
int main(int, char** argv) {
  float *data, host;
  aclrtMalloc((void**)&data, 1536, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, 1536, 0, 1536);
  Exchange<<<2, argv[1][0] == '3' ? 224 << 10 : 0, nullptr>>>(data, argv[1][0] - '0');
  aclrtSynchronizeDevice();
  aclrtMemcpy(&host, 4, data + 128, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  return host != 2;
})";

TEST(SimtFunctions, AreOrderedAgainstOtherCoresAndPipesAsVectorInstructionsAre) {
  const Project project;
  project.Write("hybrid.asc", kHybrid);
  const auto check = [&](const char* mistake) {
    return project.Run({"belay", "check", "--npu-arch=dav-3510", "hybrid.asc", "--", mistake});
  };
  const CommandResult right = check("0");
  EXPECT_EQ(right.status, 0) << right;
  EXPECT_THAT(check("1").errors, AllOf(HasSubstr("[thread-race]"), HasSubstr("hybrid.asc:5")));
  EXPECT_THAT(check("2").errors, AllOf(HasSubstr("hybrid.asc:16: error: [pipe-race]"), HasSubstr("V_MTE3")));
  EXPECT_THAT(project.Run({"belay", "run", "--npu-arch=dav-3510", "-O0", "hybrid.asc", "--", "3"}).errors,
              HasSubstr("[capacity] VF_CALL: "));
  EXPECT_THAT(project.Run({"belay-cc", "--enable-simt", "hybrid.asc"}).errors, HasSubstr("needs --npu-arch=dav-3510"));
}

}  // namespace
}  // namespace belay::test
