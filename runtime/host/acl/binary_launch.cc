// Launches a binary's kernel, in each of the forms in which its arguments can come.
#include <cstring>
#include <deque>

#include "belay/host/launch.h"
#include "runtime/device/crash_handler.h"
#include "runtime/host/acl/binary.h"
#include "runtime/host/pending_launch.h"

namespace belay::detail::acl {
namespace {

using Bytes = std::vector<std::byte>;

Bytes CopyOf(const void* start, size_t bytes) {
  return {static_cast<const std::byte*>(start), static_cast<const std::byte*>(start) + bytes};
}

struct Argument {
  /// The value or, for a placeholder, what it is to point to.
  Bytes bytes;
  bool is_placeholder = false;
};

/// A deque, since the address of an argument is its handle.
using Arguments = std::deque<Argument>;

struct ArgumentList {
  static constexpr const char* kName = "list of arguments";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  Argument& Append(size_t bytes) {
    const KernelHandle& kernel = function->kernel;
    Require(arguments.size() < kernel.parameter_count, ACL_ERROR_INVALID_PARAM, "{} has only {} parameters",
            function->name, kernel.parameter_count);
    RequireSize(arguments.size(), bytes);
    is_final = false;
    return arguments.emplace_back();
  }

  void RequireSize(size_t index, size_t bytes) const {
    const size_t expected = function->kernel.parameters[index].bytes;
    Require(bytes == expected, ACL_ERROR_INVALID_PARAM, "parameter {} of {} has {} bytes, and is given {}", index,
            function->name, expected, bytes);
  }

  size_t IndexOf(aclrtParamHandle handle) const {
    const auto found = std::ranges::find(arguments, handle, [](const Argument& each) -> const void* { return &each; });
    Require(found != arguments.end(), ACL_ERROR_INVALID_PARAM, "paramHandle is of no argument in this list");
    return found - arguments.begin();
  }

  std::shared_ptr<Function> function;
  Arguments arguments = {};
  bool is_final = false;
};

LaunchConfig ConfigOf(uint32_t blocks, const aclrtLaunchKernelCfg* settings) {
  LaunchConfig config = {.blocks = blocks};
  for (size_t i = 0; settings != nullptr && i < settings->numAttrs; ++i) {
    const auto& [id, value] = (&Input(settings->attrs, "the array of attributes"))[i];
    const auto refuse_if = [&](bool is_set, const char* name) {
      Require(!is_set, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Belay does not take the attribute {} of a launch", name);
    };
    Require(id >= ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE && id <= ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING,
            ACL_ERROR_INVALID_PARAM, "a launch has no attribute {}", static_cast<int>(id));
    switch (id) {
      case ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE:
        config.is_batch_mode = value.schemMode == 1;
        break;
      case ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE:
        config.dynamic_ub_bytes = value.dynUBufSize;
        break;
      case ACL_RT_LAUNCH_KERNEL_ATTR_BLOCK_TASK_PREFETCH:
        break;  // It bears only on speed.
      case ACL_RT_LAUNCH_KERNEL_ATTR_ENGINE_TYPE:
        refuse_if(value.engineType != ACL_RT_ENGINE_TYPE_AIC, "ENGINE_TYPE");
        break;
      case ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET:
        refuse_if(value.blockDimOffset != 0, "BLOCKDIM_OFFSET");
        break;
      case ACL_RT_LAUNCH_KERNEL_ATTR_DATA_DUMP:
        refuse_if(value.isDataDump != 0, "DATA_DUMP");
        break;
      case ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT:
        refuse_if(value.timeout != 0, "TIMEOUT; use --time-limit in place");
        break;
      case ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT_US:
        refuse_if(value.timeoutUs.timeoutLow != 0 || value.timeoutUs.timeoutHigh != 0,
                  "TIMEOUT_US; use --time-limit in place");
        break;
      case ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING:
        refuse_if(value.enableProfiling != 0, "ENABLE_PROFILING; use belay profile in place");
        break;
    }
  }
  return config;
}

LaunchConfig ConfigOfThreads(dim3 grid, dim3 threads, size_t dynamic_ub_bytes, const aclrtLaunchKernelCfg* settings) {
  LaunchConfig config = ConfigOf(0, settings);
  config.blocks = uint64_t{grid.x} * grid.y * grid.z;
  config.grid = grid;
  config.threads = threads;
  config.dynamic_ub_bytes = dynamic_ub_bytes;
  return config;
}

Arguments FromArray(const Function& function, void* const* pointers) {
  Arguments arguments;
  for (size_t i = 0; i < function.kernel.parameter_count; ++i) {
    const void* pointer = (&Input(pointers, "args"))[i];
    Require(pointer != nullptr, ACL_ERROR_INVALID_PARAM, "args[{}] is null, and must point to an argument of {}", i,
            function.name);
    arguments.push_back({CopyOf(pointer, function.kernel.parameters[i].bytes)});
  }
  return arguments;
}

/// A block may have padding and the data of its placeholders after the last parameter.
Arguments FromBlock(const Function& function, std::span<const std::byte> block,
                    std::span<const aclrtPlaceHolderInfo> placeholders) {
  const std::vector<size_t> offsets = OffsetsOf(function.kernel);
  const bool fits = block.size() >= offsets.back() &&
                    (!placeholders.empty() || block.size() <= RoundUpTo<size_t>(offsets.back(), sizeof(void*)));
  Require(fits, ACL_ERROR_INVALID_PARAM, "the {} parameters of {} take {} bytes, and argsSize is {}",
          function.kernel.parameter_count, function.name, offsets.back(), block.size());
  Arguments arguments;
  for (size_t i = 0; i < function.kernel.parameter_count; ++i)
    arguments.push_back({CopyOf(block.data() + offsets[i], function.kernel.parameters[i].bytes)});
  for (const auto& [address_offset, data_offset] : placeholders) {
    const size_t index = std::ranges::find(offsets, address_offset) - offsets.begin();
    Require(index < arguments.size() && function.kernel.parameters[index].bytes == sizeof(void*),
            ACL_ERROR_INVALID_PARAM, "addrOffset is {}, where {} has no pointer", address_offset, function.name);
    Require(data_offset >= offsets.back() && data_offset < block.size(), ACL_ERROR_INVALID_PARAM,
            "dataOffset is {}, and must be from {} to {}", data_offset, offsets.back(), block.size() - 1);
    arguments[index] = {CopyOf(block.data() + data_offset, block.size() - data_offset), true};
  }
  return arguments;
}

Arguments FromHostBlock(const Function& function, const void* block, size_t bytes,
                        const aclrtPlaceHolderInfo* placeholders, size_t count) {
  Require((block != nullptr || bytes == 0) && (placeholders != nullptr || count == 0), ACL_ERROR_INVALID_PARAM,
          "an array is null, and its size is not 0");
  return FromBlock(function, {static_cast<const std::byte*>(block), bytes}, {placeholders, count});
}

Arguments FromDeviceBlock(const Function& function, const void* block, size_t bytes) {
  Require(bytes == 0 || ProcessSystem().memory().index().Covers(block, bytes), ACL_ERROR_INVALID_PARAM,
          "argsData is not {} bytes of device memory; for the host's memory, call aclrtLaunchKernelWithHostArgs",
          bytes);
  const AccessForDevice access;
  return FromBlock(function, CopyOf(block, bytes), {});
}

void Launch(const Function& function, const LaunchConfig& config, aclrtStream stream, const Arguments& arguments) {
  belay_configure_launch(config.blocks, config.dynamic_ub_bytes, stream);
  PendingLaunchConfig() = config;
  std::vector<std::vector<std::max_align_t>> values;
  std::vector<void*> pointers;
  for (const auto& [bytes, is_placeholder] : arguments) {
    void* value = values.emplace_back(bytes.size() / sizeof(std::max_align_t) + 1).data();
    if (is_placeholder) {
      *static_cast<void**>(value) = StageLaunchData(bytes.data(), bytes.size());
    } else {
      std::memcpy(value, bytes.data(), bytes.size());
    }
    pointers.push_back(value);
  }
  function.kernel.call(pointers.data());
}

std::shared_ptr<Function> FunctionOf(const void* handle) { return Handles<Function>::All().Get(handle); }
std::shared_ptr<ArgumentList> ListOf(const void* handle) { return Handles<ArgumentList>::All().Get(handle); }

}  // namespace
}  // namespace belay::detail::acl

using namespace belay::detail;
using namespace belay::detail::acl;

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle) {
  return Call([&](Device&) {
    // No call destroys a list. The device has one for each thread, which this call starts afresh.
    thread_local void* latest = nullptr;
    aclrtArgsHandle& result = Output(argsHandle);
    result = &Handles<ArgumentList>::All().Create(ArgumentList{FunctionOf(funcHandle)});
    if (void* earlier = std::exchange(latest, result); earlier != nullptr)
      Handles<ArgumentList>::All().Destroy(earlier);
  });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize,
                               aclrtParamHandle* paramHandle) {
  return Call([&](Device&) {
    aclrtParamHandle& result = Output(paramHandle);
    const std::byte& value = Input(static_cast<const std::byte*>(param), "param");
    Argument& argument = ListOf(argsHandle)->Append(paramSize);
    argument.bytes = CopyOf(&value, paramSize);
    result = &argument;
  });
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle, aclrtParamHandle* paramHandle) {
  return Call([&](Device&) {
    aclrtParamHandle& result = Output(paramHandle);
    Argument& argument = ListOf(argsHandle)->Append(sizeof(void*));
    argument.is_placeholder = true;
    result = &argument;
  });
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, size_t dataSize,
                                             void** bufferAddr) {
  return Call([&](Device&) {
    constexpr size_t kMostBytes = size_t{64} << 20;
    const std::shared_ptr<ArgumentList> list = ListOf(argsHandle);
    Argument& argument = list->arguments[list->IndexOf(paramHandle)];
    Require(argument.is_placeholder, ACL_ERROR_INVALID_PARAM, "this argument is no placeholder");
    Require(dataSize != 0 && dataSize <= kMostBytes, ACL_ERROR_INVALID_PARAM,
            "dataSize is {}, and must be from 1 to {}", dataSize, kMostBytes);
    argument.bytes.resize(dataSize);
    Output(bufferAddr) = argument.bytes.data();
  });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, void* param,
                                   size_t paramSize) {
  return Call([&](Device&) {
    const std::shared_ptr<ArgumentList> list = ListOf(argsHandle);
    const size_t index = list->IndexOf(paramHandle);
    Require(!list->arguments[index].is_placeholder, ACL_ERROR_INVALID_PARAM,
            "a placeholder is changed through its buffer");
    list->RequireSize(index, paramSize);
    list->arguments[index].bytes = CopyOf(&Input(static_cast<const std::byte*>(param), "param"), paramSize);
    list->is_final = false;
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle) {
  return Call([&](Device&) {
    const std::shared_ptr<ArgumentList> list = ListOf(argsHandle);
    const Function& function = *list->function;
    Require(list->arguments.size() == function.kernel.parameter_count, ACL_ERROR_INVALID_PARAM,
            "{} has {} parameters, and is given {}", function.name, function.kernel.parameter_count,
            list->arguments.size());
    Require(std::ranges::none_of(list->arguments, [](const Argument& each) { return each.bytes.empty(); }),
            ACL_ERROR_INVALID_PARAM, "a placeholder has no data; call aclrtKernelArgsGetPlaceHolderBuffer for it");
    list->is_final = true;
  });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* cfg, aclrtArgsHandle argsHandle, void* reserve) {
  return Call([&](Device&) {
    RequireZero(reinterpret_cast<uintptr_t>(reserve), "reserve");
    const std::shared_ptr<ArgumentList> list = ListOf(argsHandle);
    Require(list->function == FunctionOf(funcHandle), ACL_ERROR_INVALID_PARAM, "the arguments were made for {}",
            list->function->name);
    Require(list->is_final, ACL_ERROR_INVALID_PARAM,
            "call aclrtKernelArgsFinalize after the last change to the arguments");
    Launch(*list->function, ConfigOf(numBlocks, cfg), stream, list->arguments);
  });
}

aclError aclrtLaunchKernelWithArgsArray(void* func, uint32_t numBlocks, aclrtStream stream, aclrtLaunchKernelCfg* cfg,
                                        void** args) {
  return Call([&](Device&) {
    Launch(*FunctionOf(func), ConfigOf(numBlocks, cfg), stream, FromArray(*FunctionOf(func), args));
  });
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg* cfg, void* hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo* placeHolderArray, size_t placeHolderNum) {
  return Call([&](Device&) {
    const std::shared_ptr<Function> function = FunctionOf(funcHandle);
    Launch(*function, ConfigOf(numBlocks, cfg), stream,
           FromHostBlock(*function, hostArgs, argsSize, placeHolderArray, placeHolderNum));
  });
}

aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData, size_t argsSize,
                           aclrtStream stream) {
  return aclrtLaunchKernelV2(funcHandle, numBlocks, argsData, argsSize, nullptr, stream);
}

aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData, size_t argsSize,
                             aclrtLaunchKernelCfg* cfg, aclrtStream stream) {
  return Call([&](Device&) {
    const std::shared_ptr<Function> function = FunctionOf(funcHandle);
    Launch(*function, ConfigOf(numBlocks, cfg), stream, FromDeviceBlock(*function, argsData, argsSize));
  });
}

aclError aclrtLaunchSIMTKernelWithArgsArray(void* func, dim3 grid, dim3 threads, size_t dynUbufSize, aclrtStream stream,
                                            aclrtLaunchKernelCfg* cfg, void** args) {
  return Call([&](Device&) {
    Launch(*FunctionOf(func), ConfigOfThreads(grid, threads, dynUbufSize, cfg), stream,
           FromArray(*FunctionOf(func), args));
  });
}

aclError aclrtLaunchSIMTKernelWithHostArgs(void* func, dim3 grid, dim3 threads, size_t dynUbufSize, aclrtStream stream,
                                           aclrtLaunchKernelCfg* cfg, void* hostArgs, size_t argsSize,
                                           aclrtPlaceHolderInfo* placeHolderArray, size_t placeHolderNum) {
  return Call([&](Device&) {
    const std::shared_ptr<Function> function = FunctionOf(func);
    Launch(*function, ConfigOfThreads(grid, threads, dynUbufSize, cfg), stream,
           FromHostBlock(*function, hostArgs, argsSize, placeHolderArray, placeHolderNum));
  });
}
