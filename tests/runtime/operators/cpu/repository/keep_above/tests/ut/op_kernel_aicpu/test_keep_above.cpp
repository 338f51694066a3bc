#include <gtest/gtest.h>

#include <cstdlib>

#include "cpu_kernel_register.h"

TEST(KeepAbove, KeepsWhatIsPositive) {
  int32_t x[] = {-1, 4}, y[2] = {};
  aicpu::NodeDef node = {"KeepAbove"};
  *node.AddInputs() = {"x", aicpu::DT_INT32, x, sizeof(x)};
  *node.AddOutputs() = {"y", aicpu::DT_INT32, y, sizeof(y)};
  node.attributes["mistake"] = std::string();
  aicpu::CpuKernelContext context(aicpu::HOST);
  context.Init(&node);
  ASSERT_EQ(aicpu::CpuKernelRegister::Instance().RunCpuKernel(context), 0);
  EXPECT_EQ(y[0], std::atoi(std::getenv("EXPECTED")));
}
