#pragma once

#include "belay/core/report.h"
#include "belay/host/launch.h"
#include "tests/support/checking.h"

namespace belay::test {

/// Two streams, and a word of device memory whose digits record which kernels have run, in their order.
class TwoStreams : public testing::Test {
 protected:
  TwoStreams() {
    EXPECT_EQ(aclrtCreateStream(&first_), ACL_SUCCESS);
    EXPECT_EQ(aclrtCreateStream(&second_), ACL_SUCCESS);
  }
  ~TwoStreams() override {
    aclrtDestroyStreamForce(first_);
    aclrtDestroyStreamForce(second_);
  }

  /// The kernel for 0 fails.
  void Append(uint64_t digit, aclrtStream stream) const {
    struct Arguments {
      uint64_t* digits;
      uint64_t digit;
    };
    static const detail::KernelRecord kRecord = {.abi = BELAY_ABI,
                                                 .name = "append",
                                                 .file = __FILE__,
                                                 .arch = 2201,
                                                 .vector_cores = 1,
                                                 .entry = [](const void* given) {
                                                   const Arguments& arguments = *static_cast<const Arguments*>(given);
                                                   if (arguments.digit == 0)
                                                     detail::Fail(detail::FindingKind::kAssertion, "on purpose");
                                                   *arguments.digits = *arguments.digits * 10 + arguments.digit;
                                                 }};
    const Arguments arguments = {digits_.data(), digit};
    detail::ConfigureLaunch(1, 0, stream);
    belay_launch_here(&kRecord, &arguments, sizeof(arguments));
  }

  uint64_t Digits() const { return digits_.Read()[0]; }

  aclrtStream first_ = nullptr, second_ = nullptr;
  const DeviceBuffer<uint64_t> digits_{1};
};

}  // namespace belay::test
