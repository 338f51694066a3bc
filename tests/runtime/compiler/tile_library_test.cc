// What libraries of tiles, which are written straight on the compiler's intrinsics, need of belay-cc.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

TEST(TileLibrary, RunsWithNoHeaderOfTheSdk) {
  const Project project;
  project.Write("tiles.cpp", R"(#include <cstdio>
#include "acl/acl.h"
uint32_t get_block_idx();
template <typename T> struct Plain { using Type = T; };
template <typename T> struct Plain<__gm__ T> { using Type = T; };

#ifdef __DAV_CUBE__
#error the build says that the kernel is for vector cores
#endif

template <typename T>
__tf__ [aicore] void Fill(__ubuf__ T* __out__ tile, T __in__ value) {
  vector_dup(__cce_get_tile_ptr(tile), value, 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_ALL);
  __cce_get_tile_ptr(tile)[1] += get_block_idx() + 2;
  pipe_barrier(PIPE_ALL);
}

__global__ [aicore] void fill(__gm__ float* out) {
  set_mask_norm();
  set_vector_mask(-1, -1);
  auto* tile = reinterpret_cast<__ubuf__ Plain<__gm__ float>::Type*>(0);
  Fill(tile, 5.0F);
  copy_ubuf_to_gm(out, tile, 0, 1, 1, 0, 0);
}

int main() {
  float* out = nullptr;
  float host[2];
  aclrtMalloc(reinterpret_cast<void**>(&out), 32, ACL_MEM_MALLOC_HUGE_FIRST);
  fill<<<1, nullptr, nullptr>>>(out);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(host, sizeof(host), out, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
  std::fprintf(stdout, "%g %g", host[0], host[1]);
})");
  const CommandResult result = project.Run({"belay", "check", "--cce-aicore-arch=dav-c220-vec", "tiles.cpp"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.output, "5 7");
}

TEST(TileLibrary, MayUseWhatOnlyCubeCoresHaveInABuildForThem) {
  const Project project;
  project.Write("cube.cpp", R"(#include "acl/acl.h"
#include "runtime/rt.h"
namespace tiles { struct int4b_t {}; }
using namespace tiles;
#ifdef __DAV_C220_CUBE__
[aicore] inline int32_t Six() { return max(2, 6L) + min(sizeof(int4b_t), 0); }
#endif
__global__ [aicore] void meet(__gm__ uint64_t* sync, __gm__ int32_t* out) {
  set_ffts_base_addr(reinterpret_cast<uint64_t>(sync));
  st_dev(0x301, sync, 0);
  wait_flag_dev(3);
  if (get_block_idx() == 1) st_dev(Six(), out, 0);
}
int main() {
  uint64_t sync = 0;
  uint32_t length = 0;
  int32_t* out = nullptr;
  aclrtMalloc(reinterpret_cast<void**>(&out), 32, ACL_MEM_MALLOC_HUGE_FIRST);
  if (rtGetC2cCtrlAddr(&sync, &length) != RT_ERROR_NONE) return 1;
  meet<<<2, nullptr, nullptr>>>(reinterpret_cast<uint64_t*>(sync), out);
  return aclrtSynchronizeStream(nullptr) != ACL_SUCCESS || *out != 6;
})");
  const CommandResult result = project.Run({"belay", "run", "--cce-aicore-arch=dav-c220-cube", "cube.cpp"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(TileLibrary, GetsBothKindsOfCoreInABuildThatNamesNeither) {
  const Project project;
  project.Write("count.cpp", R"(#include <cstdio>
#include "acl/acl.h"
__global__ [aicore] void mark(__gm__ int32_t* out) {
#ifdef __DAV_C220_VEC__
  pipe_barrier(PIPE_ALL);
  st_dev(static_cast<int32_t>(get_subblockdim()), out + 16 * get_subblockid(), 0);
#endif
}
int main() {
  int32_t *out = nullptr, host[32] = {};
  aclrtMalloc(reinterpret_cast<void**>(&out), sizeof(host), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(out, sizeof(host), 0, sizeof(host));
  mark<<<1, nullptr, nullptr>>>(out);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(host, sizeof(host), out, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
  std::fprintf(stdout, "%d %d", host[0], host[16]);
})");
  EXPECT_EQ(project.Run({"belay", "run", "--cce-aicore-arch=dav-c220", "count.cpp"}).output, "2 2");
  EXPECT_EQ(project.Run({"belay", "run", "--cce-aicore-arch=dav-c220-vec", "count.cpp"}).output, "1 0");
}

TEST(TileLibrary, MayMisspellAMemberInAFunctionThatIsNeverInstantiated) {
  const Project project;
  const auto check = [&](const std::string& call) {
    project.Write("tile.asc", R"(template <class T> struct Tile {
  __aicore__ T Rows() { return this->rows; }
  __aicore__ T Columns() { return this->colums; }
  T rows, columns;
};
__aicore__ int Ask(Tile<int> tile) { return tile.)" +
                                  call + "(); }");
    return project.Run({"belay-cc", "-fsyntax-only", "tile.asc"});
  };
  EXPECT_EQ(check("Rows").status, 0);
  EXPECT_THAT(check("Columns").errors, HasSubstr("no member named 'colums'"));
}

TEST(TileLibrary, IsRefusedASpecialisationThatDependsOnAnAddressSpace) {
  EXPECT_THAT(Project()
                  .CheckSyntax(R"(template <class T> struct IsGlobal { enum { value = 0 }; };
template <class T> struct IsGlobal<__gm__ T> { enum { value = 1 }; };)")
                  .errors,
              HasSubstr("specialisation of IsGlobal differs from the template only in address space"));
}

}  // namespace
}  // namespace belay::test
