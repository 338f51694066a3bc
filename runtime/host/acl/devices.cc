#include <filesystem>
#include <utility>

#include "runtime/host/acl/handles.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

struct Context {
  static constexpr const char* kName = "context";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_CONTEXT_NULL;
  int32_t device_id = 0;
};

constexpr int32_t kDeviceIds = 64;

bool is_initialized = false;
Context* default_contexts[kDeviceIds] = {};
thread_local Context* current_context = nullptr;

void RequireDevice(int64_t id) {
  Require(id >= 0 && id < kDeviceIds, ACL_ERROR_RT_INVALID_DEVICEID, "the device ID is {}, and must be from 0 to {}",
          id, kDeviceIds - 1);
  RequirePart();
}

Context& CreateContext(int32_t device_id) {
  Context& context = Handles<Context>::All().Create();
  context.device_id = device_id;
  return context;
}

Context& CurrentContext() {
  Require(current_context != nullptr, ACL_ERROR_RT_CONTEXT_NULL,
          "this thread has no context; call aclrtSetDevice first");
  return Handles<Context>::All().Get(current_context);
}

int64_t AttributeOf(const Part& part, aclrtDevAttr attribute) {
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return part.cube_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return part.vector_cores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return ArchitectureOf(part.arch).CapacityOf(Memory::kUb);
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return int64_t{part.global_memory_gib} << 30;
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return int64_t{part.l2_mib} << 20;
  }
  throw Failure{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                fmt::format("Belay has no device attribute {}", static_cast<int>(attribute))};
}

}  // namespace

aclError aclInit(const char* configPath) {
  return Call([&](Device&) {
    std::error_code ignored;
    const bool has_file = configPath != nullptr && *configPath != '\0';
    Require(!has_file || std::filesystem::is_regular_file(configPath, ignored), ACL_ERROR_INVALID_FILE,
            "there is no file {}", has_file ? configPath : "");
    if (std::exchange(is_initialized, true))
      throw Failure{ACL_ERROR_REPEAT_INITIALIZE, "acl is already initialised", true};
  });
}

aclError aclFinalize() {
  return Call([](Device&) { is_initialized = false; });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    if (default_contexts[deviceId] == nullptr) default_contexts[deviceId] = &CreateContext(deviceId);
    current_context = default_contexts[deviceId];
  });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return Call([&](Device& device) {
    RequireDevice(deviceId);
    current_context = nullptr;
    Synchronize(RequireStream(device, nullptr));
  });
}

aclError aclrtResetDeviceForce(int32_t deviceId) { return aclrtResetDevice(deviceId); }

aclError aclrtGetDevice(int32_t* deviceId) {
  return Call([&](Device&) { Output(deviceId) = CurrentContext().device_id; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Call([&](Device&) { Output(count) = 1; });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    Output(value) = AttributeOf(RequirePart(), attr);
  });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                          ACL_DEV_ATTR_L2_CACHE_SIZE};
  return aclrtGetDeviceInfo(
      deviceId, Index(deviceInfo) < std::size(kAttributes) ? kAttributes[deviceInfo] : aclrtDevAttr{}, value);
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return Call([&](Device&) { Output(runMode) = ACL_HOST; });
}

const char* aclrtGetSocName() {
  const Part* part = FindPart(SelectedPartName());
  return part != nullptr ? part->name : nullptr;
}

aclError aclrtGetHardwareSyncAddr(void** addr) {
  static uint64_t unused = 0;
  return Call([&](Device&) { Output(addr) = &unused; });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    aclrtContext& result = Output(context);
    result = current_context = &CreateContext(deviceId);
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Call([&](Device&) {
    const int32_t device_id = Handles<Context>::All().Get(context).device_id;
    Require(context != default_contexts[device_id], ACL_ERROR_RT_PARAM_INVALID,
            "the default context cannot be destroyed");
    if (context == current_context) current_context = default_contexts[device_id];
    Handles<Context>::All().Destroy(context);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Call([&](Device&) { current_context = &Handles<Context>::All().Get(context); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Call([&](Device&) { Output(context) = &CurrentContext(); });
}
