#include "runtime/host/acl/binary.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>

#include <cstring>

#include "runtime/base/binary_seal.h"
#include "runtime/base/files.h"

namespace belay::detail::acl {
namespace {

/// The ELF machine of code for an AI Core.
constexpr uint16_t kAiCoreMachine = 0x1029;

/// The shared library that `contents` holds.
std::string_view Unseal(std::string_view contents) {
  Elf64_Ehdr header = {};
  std::memcpy(&header, contents.data(), std::min(contents.size(), sizeof(header)));
  Require(contents.starts_with(ELFMAG), ACL_ERROR_INVALID_PARAM,
          "these {} bytes are no binary: they do not start as ELF does", contents.size());
  Require(header.e_machine != kAiCoreMachine, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "this is a binary for a real device, which Belay cannot run; build its source with aclrtc or "
          "ascendc_fatbin_library()");
  BinarySeal seal = {.magic = {}};
  if (contents.size() >= sizeof(seal)) std::memcpy(&seal, contents.end() - sizeof(seal), sizeof(seal));
  Require(seal.has_magic(), ACL_ERROR_INVALID_PARAM,
          "the binary is cut short, or was not built by aclrtc or ascendc_fatbin_library()");
  Require(seal.version == BELAY_ABI, ACL_ERROR_INVALID_PARAM,
          "the binary was built by another version of Belay; build it again");
  contents.remove_suffix(sizeof(seal));
  Require(seal.checksum == BinarySeal::ChecksumOf(contents), ACL_ERROR_INVALID_PARAM,
          "the binary is damaged: its checksum is wrong");
  return contents;
}

/// A library is never unloaded, since findings and queued launches point into it. So each is loaded only once.
void* LoadLibrary(std::string_view library) {
  static std::mutex mutex;
  static auto* const loaded = new std::map<std::pair<uint64_t, size_t>, void*>;
  const std::lock_guard lock(mutex);
  void*& handle = (*loaded)[{BinarySeal::ChecksumOf(library), library.size()}];
  if (handle != nullptr) return handle;
  // The file stays open, so that its name stays its own and findings can read its lines.
  const int file = memfd_create("belay-binary", MFD_CLOEXEC);
  Require(file >= 0, ACL_ERROR_BAD_ALLOC, "cannot hold the binary: {}", std::strerror(errno));
  const std::string path = fmt::format("/proc/self/fd/{}", file);
  WriteFile(path, library);
  handle = dlopen(path.c_str(), RTLD_NOW);
  if (handle == nullptr)
    throw Failure{.code = ACL_ERROR_INVALID_PARAM, .text = fmt::format("cannot load the binary: {}", dlerror())};
  return handle;
}

void CheckOptions(const aclrtBinaryLoadOptions* options) {
  for (size_t i = 0; options != nullptr && i < options->numOpt; ++i) {
    const auto& [type, value] = (&Input(options->options, "the array of options"))[i];
    Require(type == ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD || type == ACL_RT_BINARY_LOAD_OPT_MAGIC,
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Belay does not take the option {}; launch an AI CPU kernel with <<<>>>",
            static_cast<int>(type));
    const bool is_known_magic = value.magic == ACL_RT_BINARY_MAGIC_ELF_AICORE ||
                                value.magic == ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE ||
                                value.magic == ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE;
    Require(type != ACL_RT_BINARY_LOAD_OPT_MAGIC || is_known_magic, ACL_ERROR_INVALID_PARAM,
            "the magic number {:#x} is of no kind of core", value.magic);
  }
}

/// What aclrtCreateBinary makes.
struct BinaryData {
  static constexpr const char* kName = "binary's data";
  static constexpr aclError kInvalidHandle = ACL_ERROR_INVALID_PARAM;

  std::string_view contents;
};

}  // namespace

std::vector<size_t> OffsetsOf(const KernelHandle& kernel, size_t least_alignment) {
  std::vector<size_t> offsets = {0};
  for (const auto& [bytes, alignment] : std::span(kernel.parameters, kernel.parameter_count)) {
    offsets.back() = RoundUpTo(offsets.back(), std::max(alignment, least_alignment));
    offsets.push_back(offsets.back() + bytes);
  }
  return offsets;
}

Binary::Binary(std::string_view contents) : library_(LoadLibrary(Unseal(contents))) {}

Binary::~Binary() {
  for (const auto& [name, function] : functions_) Handles<Function>::All().Destroy(function);
}

Function& Binary::Find(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (const auto known = functions_.find(name); known != functions_.end()) return *known->second;
  const auto* kernel =
      static_cast<const KernelHandle*>(dlsym(library_, (std::string(kKernelHandlePrefix) + name).c_str()));
  Require(kernel != nullptr, ACL_ERROR_INVALID_PARAM,
          "the binary has no kernel named {}; a template or an overloaded name needs aclrtcAddNameExpr", name);
  return *(functions_[name] = &Handles<Function>::All().Create(Function{name, *kernel, this}));
}

}  // namespace belay::detail::acl

using namespace belay::detail;
using namespace belay::detail::acl;

aclrtBinary aclrtCreateBinary(const void* data, size_t dataLen) {
  if (data == nullptr || dataLen == 0) return nullptr;
  return &Handles<BinaryData>::All().Create(BinaryData{{static_cast<const char*>(data), dataLen}});
}

aclError aclrtDestroyBinary(aclrtBinary binary) {
  return Call([&](Device&) { Handles<BinaryData>::All().Destroy(binary); });
}

aclError aclrtBinaryLoad(aclrtBinary binary, aclrtBinHandle* binHandle) {
  return Call([&](Device&) {
    aclrtBinHandle& result = Output(binHandle);
    result = &Handles<Binary>::All().Create(Handles<BinaryData>::All().Get(binary)->contents);
  });
}

aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binHandle) {
  return Call([&](Device&) {
    aclrtBinHandle& result = Output(binHandle);
    CheckOptions(options);
    result = &Handles<Binary>::All().Create(std::string_view(&Input(static_cast<const char*>(data), "data"), length));
  });
}

aclError aclrtBinaryLoadFromFile(const char* binPath, aclrtBinaryLoadOptions* options, aclrtBinHandle* binHandle) {
  return Call([&](Device&) {
    aclrtBinHandle& result = Output(binHandle);
    CheckOptions(options);
    std::error_code missing;
    Require(std::filesystem::is_regular_file(&Input(binPath, "binPath"), missing), ACL_ERROR_INVALID_FILE,
            "there is no file {}", binPath);
    result = &Handles<Binary>::All().Create(belay::ReadFile(binPath));
  });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
  return Call([&](Device&) { Handles<Binary>::All().Destroy(binHandle); });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName, aclrtFuncHandle* funcHandle) {
  return Call([&](Device&) {
    Output(funcHandle) = &Handles<Binary>::All().Get(binHandle)->Find(&Input(kernelName, "kernelName"));
  });
}

aclError aclrtGetFunctionName(aclrtFuncHandle funcHandle, uint32_t maxLen, char* name) {
  return Call([&](Device&) {
    const std::string own = Handles<Function>::All().Get(funcHandle)->name;
    Require(own.size() < maxLen, ACL_ERROR_INVALID_PARAM, "the name needs {} bytes, and maxLen is {}", own.size() + 1,
            maxLen);
    std::memcpy(&Output(name), own.c_str(), own.size() + 1);
  });
}

aclError aclrtFunctionGetBinary(aclrtFuncHandle funcHandle, aclrtBinHandle* binHandle) {
  return Call([&](Device&) { Output(binHandle) = Handles<Function>::All().Get(funcHandle)->binary; });
}

aclError aclrtFunctionGetParamCount(const void* func, size_t* paramCount) {
  return Call([&](Device&) { Output(paramCount) = Handles<Function>::All().Get(func)->kernel.parameter_count; });
}

aclError aclrtFunctionGetParamInfo(const void* func, size_t paramIndex, size_t* paramOffset, size_t* paramSize) {
  return Call([&](Device&) {
    const KernelHandle& kernel = Handles<Function>::All().Get(func)->kernel;
    Require(paramIndex < kernel.parameter_count, ACL_ERROR_INVALID_PARAM,
            "paramIndex is {}, and the kernel has {} parameters", paramIndex, kernel.parameter_count);
    Require(paramOffset != nullptr || paramSize != nullptr, ACL_ERROR_INVALID_PARAM,
            "both pointers for the result are null");
    if (paramOffset != nullptr) *paramOffset = OffsetsOf(kernel)[paramIndex];
    if (paramSize != nullptr) *paramSize = kernel.parameters[paramIndex].bytes;
  });
}
