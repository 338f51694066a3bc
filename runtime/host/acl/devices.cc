#include <filesystem>
#include <utility>

#include <map>
#include "runtime/host/acl/handles.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

struct Context {
  static constexpr const char* kName = "context";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_CONTEXT_NULL;
  int32_t device_id = 0;
};

std::atomic<bool> is_initialized = false;
thread_local Context* current_context = nullptr;

Device& RequireDevice(int64_t id) {
  const int64_t count = std::ssize(ProcessSystem().devices());
  Require(id >= 0 && id < count, ACL_ERROR_RT_INVALID_DEVICEID,
          "the device ID is {}, and must be from 0 to {}; BELAY_DEVICES sets the number of devices", id, count - 1);
  return ProcessDevice(id);
}

void MakeCurrent(Context* context) {
  current_context = context;
  SetCurrentDevice(context != nullptr ? std::optional(context->device_id) : std::nullopt);
}

Context& CreateContext(int32_t device_id) {
  Context& context = Handles<Context>::All().Create();
  context.device_id = device_id;
  return context;
}

/// Null unless it exists, or is to be created.
Context* DefaultContext(int32_t device_id, bool creates) {
  static std::mutex mutex;
  static auto* const contexts = new std::map<int32_t, Context*>;
  const std::lock_guard lock(mutex);
  Context*& context = (*contexts)[device_id];
  if (context == nullptr && creates) context = &CreateContext(device_id);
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
    if (is_initialized.exchange(true)) throw Failure{ACL_ERROR_REPEAT_INITIALIZE, "acl is already initialised", true};
  });
}

aclError aclFinalize() {
  return Call([](Device&) { is_initialized = false; });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    MakeCurrent(DefaultContext(deviceId, /*creates=*/true));
  });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return Call([&](Device&) {
    Device& device = RequireDevice(deviceId);
    MakeCurrent(nullptr);
    Synchronize(device.default_stream());
  });
}

aclError aclrtResetDeviceForce(int32_t deviceId) { return aclrtResetDevice(deviceId); }

aclError aclrtGetDevice(int32_t* deviceId) {
  return Call([&](Device&) { Output(deviceId) = CurrentContext().device_id; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Call([&](Device&) { Output(count) = ProcessSystem().devices().size(); });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return Call([&](Device&) { Output(value) = AttributeOf(RequireDevice(deviceId).part(), attr); });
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
  const char* name = nullptr;
  Call([&](Device& device) { name = device.part().name; });
  return name;
}

aclError aclrtGetHardwareSyncAddr(void** addr) {
  static uint64_t unused = 0;
  return Call([&](Device&) { Output(addr) = &unused; });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    aclrtContext& result = Output(context);
    MakeCurrent(&CreateContext(deviceId));
    result = current_context;
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Call([&](Device&) {
    const int32_t device_id = Handles<Context>::All().Get(context).device_id;
    Require(context != DefaultContext(device_id, /*creates=*/false), ACL_ERROR_RT_PARAM_INVALID,
            "the default context cannot be destroyed");
    if (context == current_context) MakeCurrent(DefaultContext(device_id, /*creates=*/false));
    Handles<Context>::All().Destroy(context);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Call([&](Device&) { MakeCurrent(&Handles<Context>::All().Get(context)); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Call([&](Device&) { Output(context) = &CurrentContext(); });
}
