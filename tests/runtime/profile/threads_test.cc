// Versions of SIMT kernels must rank as the vendor's guides say that they do on the device.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using nlohmann::json;

constexpr const char* kProgram = R"(#include "acl/acl.h"
#include "simt_api/asc_simt.h"
constexpr int kSide = 512;
__global__ void copy(float* to, const float* from) {
  const int at = blockIdx.x * 1024 + threadIdx.x;
  to[at] = from[at];
}
__global__ void scatter(float* to, const float* from) {
  const int at = blockIdx.x * 1024 + threadIdx.x;
  to[at % kSide * kSide + at / kSide] = from[at];
}
template <int kPitch>
__global__ void tiled(float* to, const float* from) {
  __ubuf__ float tile[32][kPitch];
  const int x = threadIdx.x % 32, y = threadIdx.x / 32, left = blockIdx.x % 16 * 32, top = blockIdx.x / 16 * 32;
  tile[y][x] = from[(top + y) * kSide + left + x];
  asc_syncthreads();
  to[(left + y) * kSide + top + x] = tile[x][y];
}
__global__ void count(int* sums, int spread) {
  asc_atomic_add(sums + (blockIdx.x * 1024 + threadIdx.x) * spread, 1);
}
int main() {
  float *x, *y;
  aclrtMalloc((void**)&x, 4 * kSide * kSide, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&y, 4 * kSide * kSide, ACL_MEM_MALLOC_HUGE_FIRST);
  copy<<<256, 1024, 0, nullptr>>>(y, x);
  scatter<<<256, 1024, 0, nullptr>>>(y, x);
  tiled<32><<<256, 1024, 0, nullptr>>>(y, x);
  tiled<34><<<256, 1024, 0, nullptr>>>(y, x);
  count<<<64, 1024, 0, nullptr>>>((int*)y, 1);
  count<<<64, 1024, 0, nullptr>>>((int*)y, 0);
  return aclrtSynchronizeStream(nullptr);
}
)";

TEST(ProfileOfThreads, SeesTrafficAndRanksScatteringBankConflictsAndContention) {
  const Project project;
  project.Write("threads.asc", kProgram);
  const CommandResult result = project.Run({"belay", "profile", "--npu-arch=dav-3510", "--enable-simt", "threads.asc"});
  ASSERT_EQ(result.status, 0) << result;
  const json launches = json::parse(ReadFile(project.folder() / "belay-profile/summary.json"))["kernels"];
  const json &copy = launches[0], &scatter = launches[1], &square = launches[2], &padded = launches[3],
             &apart = launches[4], &contended = launches[5];
  const auto us = [](const json& launch) { return launch["estimated_us"].get<double>(); };
  const auto advice = [](const json& launch) {
    std::vector<std::pair<std::string, int>> found;
    for (const json& each : launch["advice"]) found.emplace_back(each["kind"], each["line"]);
    return found;
  };

  EXPECT_EQ(copy["kind"], "simt");
  EXPECT_EQ(copy["rough"], false);
  EXPECT_EQ(copy["read_bytes"], 4 * 512 * 512);
  EXPECT_EQ(copy["written_bytes"], 4 * 512 * 512);
  EXPECT_LT(copy["range_us"][0], us(copy));
  EXPECT_GT(copy["range_us"][1], us(copy));

  EXPECT_LT(us(copy), us(padded));
  EXPECT_LT(1.1 * us(padded), us(square));
  EXPECT_LT(1.5 * us(padded), us(scatter));
  EXPECT_LT(5 * us(apart), us(contended));
  EXPECT_THAT(advice(copy), testing::IsEmpty());
  EXPECT_THAT(advice(scatter), testing::Contains(testing::Pair("scattered-threads", 10)));
  EXPECT_THAT(advice(square), testing::Contains(testing::Pair("bank-conflict", 18)));
  EXPECT_THAT(advice(contended), testing::Contains(testing::Pair("contended-atomics", 21)));
}

}  // namespace
}  // namespace belay::test
