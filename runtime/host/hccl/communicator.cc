#include "runtime/host/hccl/communicator.h"

#include <mutex>
#include <system_error>
#include <vector>

#include "runtime/base/log.h"
#include "runtime/device/ranks/peer_wait.h"

namespace belay::detail::hccl {
namespace {

struct Communicators {
  /// Never destroyed, since programs destroy their communicators in the destructors of their own statics.
  static Communicators& All() {
    static auto* const all = new Communicators;
    return *all;
  }

  /// The caller holds the lock.
  auto Find(HcclComm handle) {
    Require(handle != nullptr, HCCL_E_PTR, "comm is null");
    const auto found = std::ranges::find_if(live, [&](const auto& each) { return each.get() == handle; });
    Require(found != live.end(), HCCL_E_PARA, "the communicator was never created, or is destroyed");
    return found;
  }

  std::mutex mutex;
  std::vector<std::shared_ptr<Communicator>> live;
};

HcclResult Report(const char* name, HcclResult code, const std::string& cause, FindingKind kind) {
  // Operators ask for groups that may not exist.
  if (code == HCCL_E_NOT_FOUND) return code;
  const std::string text = fmt::format("{} failed with {}: {}", name, static_cast<int>(code), cause);
  if (ProcessSettings().checks()) {
    acl::ReportToChecker(Severity::kError, kind, text);
  } else {
    Log(LogLevel::kWarning, "{}", text);
  }
  return code;
}

}  // namespace

HcclResult Call(const std::function<void(Device&)>& body, const char* name) {
  if (current_core != nullptr) Fail(FindingKind::kUnsupported, "a kernel cannot call the host API");
  try {
    body(CurrentDevice());
    return HCCL_SUCCESS;
  } catch (const Failure& failure) {
    const bool is_wait = failure.code == HCCL_E_TIMEOUT || failure.code == HCCL_E_REMOTE;
    return Report(name, failure.code, failure.text, is_wait ? FindingKind::kDeadlock : FindingKind::kBadParameter);
  } catch (const acl::Failure& failure) {
    return Report(name, HCCL_E_PARA, failure.text, FindingKind::kBadParameter);
  } catch (const ranks::PeerFault& fault) {
    return Report(name, fault.kind == FindingKind::kBadParameter ? HCCL_E_PARA : HCCL_E_REMOTE, fault.message,
                  fault.kind);
  } catch (const std::system_error& error) {
    return Report(name, HCCL_E_SYSCALL, error.what(), FindingKind::kIncomplete);
  }
}

HcclComm Register(std::shared_ptr<Communicator> communicator) {
  const std::lock_guard lock(Communicators::All().mutex);
  return Communicators::All().live.emplace_back(std::move(communicator)).get();
}

std::shared_ptr<Communicator> Unregister(HcclComm handle) {
  Communicators& all = Communicators::All();
  const std::lock_guard lock(all.mutex);
  const auto found = all.Find(handle);
  std::shared_ptr<Communicator> communicator = *found;
  all.live.erase(found);
  return communicator;
}

std::shared_ptr<Communicator> RequireCommunicator(HcclComm handle) {
  const std::lock_guard lock(Communicators::All().mutex);
  return *Communicators::All().Find(handle);
}

std::shared_ptr<Communicator> FindCommunicator(const std::string& name, const Device& device) {
  const std::lock_guard lock(Communicators::All().mutex);
  std::shared_ptr<Communicator> found;
  for (const std::shared_ptr<Communicator>& each : Communicators::All().live) {
    if (each->name == name && (found == nullptr || &each->group->device() == &device)) found = each;
  }
  return found;
}

}  // namespace belay::detail::hccl
