// What an HcclComm stands for, and what all of HCCL's calls share.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "hccl/hccl_types.h"
#include "runtime/base/settings.h"
#include "runtime/device/ranks/group.h"
#include "runtime/host/acl/call.h"

namespace belay::detail::hccl {

struct Failure {
  HcclResult code;
  std::string text;
};

template <typename... Args>
void Require(bool condition, HcclResult code, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) throw Failure{code, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename T>
T& Pointee(T* pointer, const char* name) {
  Require(pointer != nullptr, HCCL_E_PTR, "{} is null", name);
  return *pointer;
}

/// Runs `body` with this thread's device. A failure is logged, and is a finding under the checker.
HcclResult Call(const std::function<void(Device&)>& body, const char* name = __builtin_FUNCTION());

struct Communicator {
  std::shared_ptr<ranks::Group> group;
  std::string name;
  /// The same on every rank, and on no rank of another group.
  std::string identity;
  /// In place of HCCL_EXEC_TIMEOUT.
  std::optional<std::chrono::seconds> time_limit;
  /// The numbers of its layers, and the ranks that this one shares each with.
  std::vector<uint32_t> layers;
  std::vector<std::vector<uint32_t>> ranks_of_layers;
};

/// Returns its handle.
HcclComm Register(std::shared_ptr<Communicator> communicator);
std::shared_ptr<Communicator> Unregister(HcclComm handle);
std::shared_ptr<Communicator> RequireCommunicator(HcclComm handle);
/// The rank on `device` if there is one, else any rank of this process, else null.
std::shared_ptr<Communicator> FindCommunicator(const std::string& name, const Device& device);

/// Whether this thread is between HcclGroupStart and HcclGroupEnd.
bool IsBatching();

}  // namespace belay::detail::hccl
