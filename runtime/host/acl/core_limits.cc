#include <map>
#include <mutex>

#include "runtime/host/acl/call.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

struct Limits {
  static Limits& All() {
    static auto* const all = new Limits;
    return *all;
  }

  std::mutex mutex;
  std::map<int32_t, std::map<aclrtDevResLimitType, uint32_t>> by_device;
};

uint32_t CoresOf(int32_t device, aclrtDevResLimitType type) {
  const Part& part = RequireDevice(device).part();
  Require(type == ACL_RT_DEV_RES_CUBE_CORE || type == ACL_RT_DEV_RES_VECTOR_CORE, ACL_ERROR_INVALID_PARAM,
          "{} is no kind of resource", static_cast<int>(type));
  return type == ACL_RT_DEV_RES_CUBE_CORE ? part.cube_cores : part.vector_cores;
}

}  // namespace

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value) {
  return Call([&](Device&) {
    const uint32_t cores = CoresOf(deviceId, type);
    Require(value <= cores, ACL_ERROR_INVALID_PARAM, "the limit is {}, and the device has {} such cores", value, cores);
    const std::lock_guard lock(Limits::All().mutex);
    Limits::All().by_device[deviceId][type] = value;
  });
}

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value) {
  return Call([&](Device&) {
    const uint32_t cores = CoresOf(deviceId, type);
    const std::lock_guard lock(Limits::All().mutex);
    const auto& limits = Limits::All().by_device[deviceId];
    Output(value) = limits.contains(type) ? limits.at(type) : cores;
  });
}

aclError aclrtResetDeviceResLimit(int32_t deviceId) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    const std::lock_guard lock(Limits::All().mutex);
    Limits::All().by_device.erase(deviceId);
  });
}
