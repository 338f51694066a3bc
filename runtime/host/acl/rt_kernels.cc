#include "belay/host/rt/kernels.h"

#include "runtime/host/acl/binary.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

/// What rtFunctionRegister has been told.
struct Stubs {
  static Stubs& All() {
    static auto* const all = new Stubs;
    return *all;
  }

  std::mutex mutex;
  std::map<const void*, aclrtFuncHandle> functions;
  std::map<std::string, const void*> by_name;
};

}  // namespace

rtError_t rtDevBinaryRegister(const rtDevBinary_t* bin, void** hdl) {
  if (const aclError error = Call([&](Device&) { Input(bin, "bin"); }); error != ACL_SUCCESS) return error;
  aclrtBinaryLoadOption magic = {.type = ACL_RT_BINARY_LOAD_OPT_MAGIC, .value = {.magic = bin->magic}};
  const aclrtBinaryLoadOptions options = {&magic, 1};
  return aclrtBinaryLoadFromData(bin->data, bin->length, &options, hdl);
}

rtError_t rtDevBinaryUnRegister(void* hdl) { return aclrtBinaryUnLoad(hdl); }

rtError_t rtFunctionRegister(void* binHandle, const void* stubFunc, const char* stubName, const void* kernelInfoExt,
                             uint32_t funcMode) {
  return Call([&](Device&) {
    RequireZero(funcMode, "funcMode");
    Require(stubFunc != nullptr && stubName != nullptr && kernelInfoExt != nullptr, ACL_ERROR_INVALID_PARAM,
            "an argument is null");
    Function& function = Handles<Binary>::All().Get(binHandle)->Find(static_cast<const char*>(kernelInfoExt));
    const std::lock_guard lock(Stubs::All().mutex);
    Stubs::All().functions[stubFunc] = &function;
    Stubs::All().by_name[stubName] = stubFunc;
  });
}

rtError_t rtGetFunctionByName(const char* stubName, void** stubFunc) {
  return Call([&](Device&) {
    const std::lock_guard lock(Stubs::All().mutex);
    const auto found = Stubs::All().by_name.find(&Input(stubName, "stubName"));
    Require(found != Stubs::All().by_name.end(), ACL_ERROR_INVALID_PARAM, "no function is registered as {}", stubName);
    Output(stubFunc) = const_cast<void*>(found->second);
  });
}

rtError_t rtKernelLaunch(const void* stubFunc, uint32_t numBlocks, void* args, uint32_t argsSize, rtSmDesc_t* smDesc,
                         rtStream_t stm) {
  aclrtFuncHandle function = nullptr;
  const aclError error = Call([&](Device&) {
    RequireZero(reinterpret_cast<uintptr_t>(smDesc), "smDesc");
    const std::lock_guard lock(Stubs::All().mutex);
    const auto found = Stubs::All().functions.find(stubFunc);
    Require(found != Stubs::All().functions.end(), ACL_ERROR_INVALID_PARAM,
            "stubFunc was never given to rtFunctionRegister");
    function = found->second;
  });
  return error != ACL_SUCCESS
             ? error
             : aclrtLaunchKernelWithHostArgs(function, numBlocks, stm, nullptr, args, argsSize, nullptr, 0);
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) {
  if (length == nullptr) return ACL_ERROR_RT_PARAM_INVALID;
  *length = sizeof(uint64_t);
  return aclrtGetHardwareSyncAddr(reinterpret_cast<void**>(address));
}
