#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

constexpr char kProgram[] = R"(#include "acl/acl.h"
#include "c_api/asc_simd.h"
__simd_vf__ static void Fill(__ubuf__ float* data) {
  vector_float values;
  uint32_t count = 40;
  vector_bool mask = asc_update_mask_b32(&count);
  asc_arange(&values, 1);
  asc_mul_scalar(&values, values, 2, mask);
  asc_storealign(data, values, mask);
  BARRIER;
  data[0] = data[39];
}
__global__ __vector__ void kernel(__gm__ float* out) {
  __ubuf__ float data[64];
  Fill(data);
  asc_sync();
  *out = data[0];
}
int main(void) {
  float *device, host;
  aclrtMalloc((void**)&device, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  kernel<<<1>>>(device);
  aclrtSynchronizeDevice();
  aclrtMemcpy(&host, 4, device, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  return host != 80;
})";

TEST(VectorFunctions, RunFromCAndOrderTheirScalarAccessesWithBarriers) {
  const Project project;
  project.Write("fill.c", kProgram);
  const auto check = [&](const char* barrier) {
    return project.Run({"belay", "check", "--npu-arch=dav-3510", barrier, "fill.c"});
  };
  const CommandResult ordered = check("-DBARRIER=asc_mem_bar(VS_ALL)");
  EXPECT_EQ(ordered.status, 0) << ordered;
  EXPECT_THAT(check("-DBARRIER=asc_mem_bar(VST_ST)").errors,
              testing::AllOf(HasSubstr("fill.c:11: error: [pipe-race]"), HasSubstr("VEC_STORE, MemType::SCALAR_LOAD")));
}

TEST(VectorFunctions, RefuseTypesThatACallLacks) {
  const CommandResult result = Project().CheckSyntax(
      "using namespace AscendC::Reg; __simd_vf__ void f(RegTensor<int8_t>& a, RegTensor<float>& b, MaskReg& m) { "
      "Exp(a, a, m); Cast(a, b, m); }",
      "dav-3510");
  EXPECT_THAT(result.errors, HasSubstr("Exp does not take this register type on dav-3510"));
  EXPECT_THAT(result.errors, HasSubstr("Cast does not convert between these register types on dav-3510"));
}

}  // namespace
}  // namespace belay::test
