#include <array>
#include <filesystem>
#include <map>
#include <utility>

#include "belay/base/devkit_version.h"
#include "runtime/host/acl/configuration.h"
#include "runtime/host/acl/handles.h"
#include "runtime/host/acl/waiting.h"
#include "runtime/host/for_libraries.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

/// The values of aclSysParamOpt that have been set.
class Options {
 public:
  void Set(aclSysParamOpt option, int64_t value) {
    const int64_t most = option == ACL_OPT_DETERMINISTIC ? 3 : 1;
    Require(value >= 0 && value <= most, ACL_ERROR_INVALID_PARAM, "the value is {}, and must be from 0 to {}", value,
            most);
    At(option) = value;
  }
  std::optional<int64_t> Get(aclSysParamOpt option) {
    const int64_t value = At(option);
    return value != kUnset ? std::optional(value) : std::nullopt;
  }

 private:
  static constexpr int64_t kUnset = -1;

  std::atomic<int64_t>& At(aclSysParamOpt option) {
    Require(Index(option) < values_.size(), ACL_ERROR_INVALID_PARAM, "{} is no system option", Index(option));
    return values_[option];
  }

  std::array<std::atomic<int64_t>, 4> values_ = {kUnset, kUnset, kUnset, kUnset};
};

struct Context {
  static constexpr const char* kName = "context";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_CONTEXT_NULL;

  explicit Context(int32_t device) : device_id(device) {}

  const int32_t device_id;
  Options options;
};

/// A device's default context lasts until aclrtResetDevice has been called as often as aclrtSetDevice.
class DefaultContexts {
 public:
  static DefaultContexts& All() {
    static auto* const all = new DefaultContexts;
    return *all;
  }

  /// Null if the device has none.
  Context* Find(int32_t device_id) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(device_id);
    return found != entries_.end() ? found->second.context : nullptr;
  }

  Context& Retain(int32_t device_id) {
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[device_id];
    if (entry.references++ == 0) entry.context = &Handles<Context>::All().Create(device_id);
    return *entry.context;
  }

  /// Returns whether no reference is left.
  bool Release(int32_t device_id, uint64_t references) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(device_id);
    if (found == entries_.end()) return true;
    found->second.references -= std::min(references, found->second.references);
    if (found->second.references != 0) return false;
    Handles<Context>::All().Destroy(found->second.context);
    entries_.erase(found);
    return true;
  }

 private:
  struct Entry {
    Context* context = nullptr;
    uint64_t references = 0;
  };

  std::mutex mutex_;
  std::map<int32_t, Entry> entries_;
};

std::atomic<bool> is_initialized = false;
Options process_options;
/// A handle, since another thread may destroy the context.
thread_local aclrtContext current_context = nullptr;

void MakeCurrent(Context* context) {
  current_context = context;
  SetCurrentDevice(context != nullptr ? std::optional(context->device_id) : std::nullopt);
}

std::shared_ptr<Context> CurrentContext() {
  Require(current_context != nullptr, ACL_ERROR_RT_CONTEXT_NULL,
          "this thread has no context; call aclrtSetDevice first");
  return Handles<Context>::All().Get(current_context);
}

void Reset(int32_t device_id, uint64_t references) {
  Device& device = RequireDevice(device_id);
  if (!DefaultContexts::All().Release(device_id, references)) return;
  if (&CurrentDevice() == &device) MakeCurrent(nullptr);
  for (const std::shared_ptr<Stream>& stream : ProcessSystem().streams().Of(device)) Drain(stream);
  Synchronize(std::array{ProcessSystem().DefaultStreamOf(device)});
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

int32_t belay::detail::DeterminismLevel() {
  const std::shared_ptr<Context> context = Handles<Context>::All().Find(current_context);
  const std::optional<int64_t> own = context != nullptr ? context->options.Get(ACL_OPT_DETERMINISTIC) : std::nullopt;
  return static_cast<int32_t>(own.value_or(process_options.Get(ACL_OPT_DETERMINISTIC).value_or(0)));
}

aclError aclInit(const char* configPath) {
  return Call([&](Device&) {
    std::error_code ignored;
    const bool has_file = configPath != nullptr && *configPath != '\0';
    Require(!has_file || std::filesystem::is_regular_file(configPath, ignored), ACL_ERROR_INVALID_FILE,
            "there is no file {}", has_file ? configPath : "");
    if (!is_initialized) Configure(configPath);
    if (is_initialized.exchange(true))
      throw Failure{.code = ACL_ERROR_REPEAT_INITIALIZE, .text = "acl is already initialised", .is_quiet = true};
  });
}

aclError aclFinalize() {
  return Call([](Device&) { is_initialized = false; });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    MakeCurrent(&DefaultContexts::All().Retain(deviceId));
  });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return Call([&](Device&) { Reset(deviceId, 1); });
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return Call([&](Device&) { Reset(deviceId, UINT64_MAX); });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return Call([&](Device& device) {
    Require(mode == ACL_RT_OVERFLOW_MODE_SATURATION || mode == ACL_RT_OVERFLOW_MODE_INFNAN, ACL_ERROR_INVALID_PARAM,
            "{} is no mode of overflow", Index(mode));
    device.saturates = mode == ACL_RT_OVERFLOW_MODE_SATURATION;
  });
}

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return Call([&](Device& device) {
    Output(mode) = device.saturates ? ACL_RT_OVERFLOW_MODE_SATURATION : ACL_RT_OVERFLOW_MODE_INFNAN;
  });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Call([&](Device&) { process_options.Set(opt, value); });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Call([&](Device&) { Output(value) = process_options.Get(opt).value_or(0); });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Call([&](Device&) { CurrentContext()->options.Set(opt, value); });
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Call([&](Device&) {
    const std::optional<int64_t> set = CurrentContext()->options.Get(opt);
    if (!set)
      throw Failure{
          .code = ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, .text = "the context has no value for it", .is_quiet = true};
    Output(value) = *set;
  });
}

aclError belay::detail::GetOrSetDevice(int32_t* device_id) {
  if (current_context == nullptr) aclrtSetDevice(static_cast<int32_t>(CurrentDevice().id()));
  return aclrtGetDevice(device_id);
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return Call([&](Device&) { Output(deviceId) = CurrentContext()->device_id; });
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

// NOLINTBEGIN(readability-non-const-parameter): these are the vendor's types.
aclError aclsysGetVersionNum(char* pkgName, int32_t* versionNum) {
  if (pkgName == nullptr || versionNum == nullptr) return ACL_ERROR_INVALID_PARAM;
  *versionNum = ASC_DEVKIT_VERSION_NUM;
  return ACL_SUCCESS;
}

aclError aclsysGetVersionStr(char* pkgName, char* versionStr) {
  if (pkgName == nullptr || versionStr == nullptr) return ACL_ERROR_INVALID_PARAM;
  std::ranges::copy(ASC_DEVKIT_VERSION_STR, versionStr);
  return ACL_SUCCESS;
}
// NOLINTEND(readability-non-const-parameter)

const char* aclrtGetSocName() {
  const char* name = nullptr;
  Call([&](Device& device) { name = device.part().name; });
  return name;
}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  return Call([&](Device&) {
    Output(majorVersion) = 1;
    Output(minorVersion) = 17;
    Output(patchVersion) = 0;
  });
}

aclError aclrtGetHardwareSyncAddr(void** addr) {
  static uint64_t unused = 0;
  return Call([&](Device&) { Output(addr) = &unused; });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return Call([&](Device&) {
    RequireDevice(deviceId);
    aclrtContext& result = Output(context);
    MakeCurrent(&Handles<Context>::All().Create(deviceId));
    result = current_context;
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Call([&](Device&) {
    const int32_t device_id = Handles<Context>::All().Get(context)->device_id;
    Require(context != DefaultContexts::All().Find(device_id), ACL_ERROR_RT_PARAM_INVALID,
            "the default context cannot be destroyed");
    if (context == current_context) MakeCurrent(DefaultContexts::All().Find(device_id));
    Handles<Context>::All().Destroy(context);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Call([&](Device&) { MakeCurrent(Handles<Context>::All().Get(context).get()); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Call([&](Device&) { Output(context) = CurrentContext().get(); });
}
