// What needs a whole program: the accesses of SIMT threads, the checker's own memory, and libraries that come and go.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

/// Each kernel has a race unless `syncs` is set.
constexpr char kThreads[] = R"(#include <sys/resource.h>
#include <string>
#include "acl/acl.h"
#include "simt_api/asc_simt.h"
// The tests name lines of this program.
__global__ void FirstReaderWrites(int* data, bool syncs) {
  const int value = data[0];
  data[1 + threadIdx.x] = value;
  if (syncs) asc_syncthreads(); else belay::detail::SyncThreads(64);
  if (threadIdx.x == 0) data[0] = value + 1;
}
__global__ void BytesOfOneWord(volatile char* data, bool syncs) {
  if (threadIdx.x < 4) data[threadIdx.x] = 1;
  if (syncs) asc_syncthreads();
  if (threadIdx.x == 3) data[8] = data[0];
}
__global__ void ClearThenAdd(int* data, bool syncs) {
  if (threadIdx.x == 0) data[0] = 5;
  if (syncs) asc_syncthreads();
  asc_atomic_add(data, 1);
}
__global__ void AfterManyBarriers(int* data, bool syncs) {
  for (int i = 0; i < 70000; ++i) asc_syncthreads();
  data[threadIdx.x] = 1;
  if (syncs) asc_syncthreads();
  data[8 + threadIdx.x] = data[threadIdx.x ^ 1];
}
__global__ void OtherGroupReads(int* data, bool syncs) {
  data[threadIdx.x] = 1;
  if (syncs) asc_syncthreads(); else belay::detail::SyncThreads(64);
  if (threadIdx.x == 127) data[200] = data[0];
}
__global__ void Column(int* matrix) { matrix[size_t{blockIdx.x * blockDim.x + threadIdx.x} * 1024] = 1; }
int main(int, char** argv) {
  const std::string name = argv[1];
  const bool syncs = argv[2][0] == 'r';
  const size_t bytes = name == "column" ? 20000 * 4096 : 4096;
  int* data;
  aclrtMalloc((void**)&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, bytes, 0, bytes);
  if (name == "readers") FirstReaderWrites<<<1, 128>>>(data, syncs);
  if (name == "bytes") BytesOfOneWord<<<1, 32>>>((char*)data, syncs);
  if (name == "atomics") ClearThenAdd<<<1, 64>>>(data, syncs);
  if (name == "barriers") AfterManyBarriers<<<1, 2>>>(data, syncs);
  if (name == "groups") OtherGroupReads<<<1, 128>>>(data, syncs);
  if (name == "column") Column<<<20, 1000>>>(data);
  if (aclrtSynchronizeDevice() != ACL_SUCCESS) return 1;
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%ld", usage.ru_maxrss / 1024);
})";

TEST(ThreadHistory, ForgetsNoRaceAndGrowsWithTheBytesTouched) {
  const Project project;
  project.Write("threads.asc", kThreads);
  const CommandResult built =
      project.Run({"belay-cc", "--npu-arch=dav-3510", "--enable-simt", "--sanitizer", "threads.asc", "-o", "threads"});
  ASSERT_EQ(built.status, 0) << built;
  const auto run = [&](const char* command, const char* name, const char* version) {
    return project.Run({"belay", command, "./threads", "--", name, version});
  };
  for (const auto& [name, line] :
       {std::pair("readers", 10), {"bytes", 15}, {"atomics", 20}, {"barriers", 24}, {"groups", 31}}) {
    const CommandResult right = run("check", name, "right");
    EXPECT_EQ(right.status, 0) << name << " " << right;
    EXPECT_THAT(run("check", name, "wrong").errors,
                HasSubstr("threads.asc:" + std::to_string(line) + ": error: [thread-race]"))
        << name;
  }
  // One word in each of 20,000 pages. The programs print their peak memory in MiB.
  EXPECT_LT(std::stoi(run("check", "column", "right").output), std::stoi(run("run", "column", "right").output) + 50);
}

/// The two versions have the same code at the same addresses, on different lines. The ballast makes the file large
/// enough that the symboliser's own mapping of it lands beside the loaded one.
constexpr char kLibrary[] = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
#line FIRST_LINE
__global__ __vector__ void Store(__gm__ int* out, bool is_defined) {
  GlobalTensor<int> global;
  global.SetGlobalBuffer(out);
  LocalTensor<int> tile(TPosition::VECCALC, 0, 64);
  if (is_defined) Duplicate(tile, 7, 64);
  DataCopy(global, tile, 64);
}
extern const char ballast[30 << 20] = {1};
extern "C" void Launch(int* out, bool is_defined) {
  Store<<<1>>>(out, is_defined);
  aclrtSynchronizeDevice();
})";

constexpr char kHost[] = R"(#include <dlfcn.h>
#include <unistd.h>
#include <cstdio>
#include "acl/acl.h"
void LoadAndLaunch(const char* file, int* out, bool is_defined, int times) {
  if (chdir("libraries") != 0 || rename(file, "loaded.so") != 0) _exit(3);
  void* library = dlopen("./loaded.so", RTLD_NOW);
  if (library == nullptr || chdir("..") != 0) _exit(3);
  const auto launch = (void (*)(int*, bool))dlsym(library, "Launch");
  for (int i = 0; i < times; ++i) launch(out, is_defined);
  dlclose(library);
  if (chdir("libraries") != 0 || rename("loaded.so", file) != 0 || chdir("..") != 0) _exit(3);
}
int main(int, char** argv) {
  int* out;
  int host[64];
  aclrtMalloc((void**)&out, sizeof(host), ACL_MEM_MALLOC_HUGE_FIRST);
  if (argv[1][0] == 'f') {
    LoadAndLaunch("100.so", nullptr, true, 3);
    LoadAndLaunch("200.so", nullptr, true, 3);
    return 0;
  }
  LoadAndLaunch("100.so", out, true, 1);
  LoadAndLaunch("200.so", out, true, 1);
  LoadAndLaunch("100.so", out, false, 1);
  aclrtMemcpy(host, sizeof(host), out, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
})";

size_t Count(const std::string& text, const std::string& words) {
  size_t count = 0;
  for (size_t at = text.find(words); at != std::string::npos; at = text.find(words, at + 1)) ++count;
  return count;
}

TEST(LoadedLibraries, HaveTheirLinesInEveryFindingAcrossUnloading) {
  const Project project;
  project.Write("library.asc", kLibrary);
  project.Write("host.cpp", kHost);
  std::filesystem::create_directory(project.folder() / "libraries");
  for (const std::string line : {"100", "200"}) {
    const CommandResult built = project.Run(
        {"belay-cc", "-shared", "-fPIC", "-DFIRST_LINE=" + line, "library.asc", "-o", "libraries/" + line + ".so"});
    ASSERT_EQ(built.status, 0) << built;
  }
  const CommandResult built = project.Run({"belay-cc", "host.cpp", "-ldl", "-o", "host"});
  ASSERT_EQ(built.status, 0) << built;

  const CommandResult faults = project.Run({"./host", "faults"});
  EXPECT_EQ(Count(faults.errors, "library.asc:105: error"), 3) << faults;
  EXPECT_EQ(Count(faults.errors, "library.asc:205: error"), 3) << faults;

  const CommandResult races = project.Run({"belay", "check", "./host", "--", "races"});
  EXPECT_THAT(races.errors, HasSubstr("library.asc:105: error: [pipe-race]"));
  EXPECT_THAT(races.errors, HasSubstr("library.asc:205: error: [pipe-race]"));
  // The host reads this back only after the library has gone.
  EXPECT_THAT(races.errors, HasSubstr("library.asc:105: error: [uninitialized]"));
}

}  // namespace
}  // namespace belay::test
