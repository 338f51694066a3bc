#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

constexpr char kPlanner[] = R"(#include <algorithm>
#include <vector>
#include "aicpu_api.h"
struct Job { int* plan; int count; };
template <int kScale>
__global__ __aicpu__ uint32_t Plan(void* argument) {
  const Job& job = *static_cast<Job*>(argument);
  std::vector<int> values = {3, 1, 2};
  std::sort(values.begin(), values.end());
  for (int i = 0; i < job.count; ++i) job.plan[i] = values[i % 3] * kScale;
  AscendC::DataStoreBarrier();
  AscendC::printf("planned %d\n", job.count);
  return job.count == 0;
}
template __global__ __aicpu__ uint32_t Plan<10>(void*);
)";

constexpr char kHost[] = R"(#include <cstdio>
#include <cstdlib>
#include "acl/acl.h"
struct Job { int* plan; int count; };
template <int kScale>
extern __global__ __aicpu__ uint32_t Plan(void* argument);
template extern __global__ __aicpu__ uint32_t Plan<10>(void*);
__global__ __vector__ void Sum(__gm__ int* plan) { plan[16] = plan[0] + plan[1] + plan[2]; }
int main(int, char** argv) {
  aclrtStream first, second;
  aclrtEvent planned;
  aclrtCreateStream(&first), aclrtCreateStream(&second), aclrtCreateEvent(&planned);
  Job job = {nullptr, atoi(argv[1])};
  aclrtMalloc((void**)&job.plan, 128, ACL_MEM_MALLOC_HUGE_FIRST);
  Plan<10><<<1, 0, first>>>(&job, sizeof(job));
  job.count = -1;
  aclrtRecordEvent(planned, first);
  if (argv[2] == nullptr) aclrtStreamWaitEvent(second, planned);
  Sum<<<1, 0, second>>>(job.plan);
  aclrtSynchronizeDevice();
  int sum;
  aclrtMemcpy(&sum, 4, job.plan + 16, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d\n", sum);
})";

TEST(AiCpuKernels, WriteDefinedDataInTheOrderOfTheirStream) {
  const Project project;
  project.Write("plan.aicpu", kPlanner);
  project.Write("main.asc", kHost);
  const CommandResult built = project.Run({"belay-cc", "--sanitizer", "plan.aicpu", "main.asc", "-o", "main"});
  ASSERT_EQ(built.status, 0) << built;
  const CommandResult right = project.Run({"belay", "check", "./main", "--", "3"});
  EXPECT_EQ(right.output + right.errors, "planned 3\n60\n");
  EXPECT_THAT(project.Run({"belay", "check", "./main", "--", "3", "unordered"}).errors, HasSubstr("[stream-race]"));
  EXPECT_THAT(project.Run({"belay", "check", "./main", "--", "2"}).errors, HasSubstr("[uninitialized]"));
  EXPECT_THAT(project.Run({"belay", "check", "./main", "--", "60"}).errors,
              HasSubstr("plan.aicpu:10: error: [out-of-bounds]"));
  EXPECT_THAT(project.Run({"belay", "run", "./main", "--", "0"}).errors, HasSubstr("has returned 1"));
}

TEST(AiCpuKernels, AreALanguageOfCMakeAndMayTakeValues) {
  const Project project;
  project.Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
find_package(AICPU REQUIRED)
project(sample LANGUAGES ASC AICPU CXX)
add_executable(main store.aicpu main.asc)
target_compile_options(main PRIVATE --cce-aicpu-launch-with-interface))");
  project.Write("store.aicpu", "__global__ __aicpu__ int Store(double* to, double value) { *to = value; return 0; }");
  project.Write("main.asc", R"(#include "acl/acl.h"
extern __global__ __aicpu__ int Store(double* to, double value);
int main() {
  double *device, host;
  aclrtMalloc((void**)&device, 8, ACL_MEM_MALLOC_HUGE_FIRST);
  Store<<<1, 0, nullptr>>>(device, 2.5);
  aclrtSynchronizeDevice();
  aclrtMemcpy(&host, 8, device, 8, ACL_MEMCPY_DEVICE_TO_HOST);
  return host != 2.5;
})");
  const CommandResult result =
      project.Run({"sh", "-c", "eval \"$(belay env)\" && cmake -S . -B out && cmake --build out && out/main"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(AiCpuKernels, AreRefusedIfTheyBreakTheRules) {
  const auto errors = [](const char* source) {
    const Project project;
    project.Write("k.aicpu", source);
    return project.Run({"belay-cc", "-fsyntax-only", "k.aicpu"}).errors;
  };
  EXPECT_THAT(errors("__global__ __aicpu__ void k(void*) {}"), HasSubstr("returns a status"));
  EXPECT_THAT(errors("__global__ __aicpu__ int k(int a, int b) { return 0; }"), HasSubstr("takes one pointer"));
  EXPECT_THAT(errors("__global__ __vector__ void k() {}"), HasSubstr("must be marked __aicpu__"));
}

}  // namespace
}  // namespace belay::test
