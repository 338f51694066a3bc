#include <dlfcn.h>

#include "aicpu_context.h"
#include "cpu_kernel_register.h"
#include "proto/extents.pb.h"

namespace aicpu {

CpuKernelRegister& CpuKernelRegister::Instance() {
  static CpuKernelRegister kernels;
  return kernels;
}

void TensorShape::SetDimSizes(const std::vector<int64_t>& sizes) {
  extents = std::make_shared<Extents>();
  for (const int64_t size : sizes) extents->add_sizes(size);
}

std::vector<int64_t> TensorShape::GetDimSizes() const { return {extents->sizes().begin(), extents->sizes().end()}; }

void CpuKernelUtils::ParallelFor(int64_t total, int64_t least_per_shard,
                                 const std::function<void(int64_t, int64_t)>& work) {
  void* const sharder = dlopen("libaicpu_sharder.so", RTLD_LAZY);
  reinterpret_cast<decltype(&ParallelFor)>(dlsym(sharder, "ParallelFor"))(total, least_per_shard, work);
}

}  // namespace aicpu
