#include "runtime/core/allocation_names.h"

#include <fmt/core.h>

#include <mutex>
#include <unordered_map>

namespace belay::detail {
namespace {

struct Names {
  /// Never destroyed, since programs free memory from the destructors of their own statics.
  static Names& All() {
    static auto* const all = new Names;
    return *all;
  }

  std::mutex mutex;
  std::unordered_map<const std::byte*, std::string> by_start;
};

}  // namespace

void SetName(const Allocation& allocation, std::string name) {
  const std::lock_guard lock(Names::All().mutex);
  Names::All().by_start[allocation.start] = std::move(name);
}

void ForgetName(const Allocation& allocation) {
  const std::lock_guard lock(Names::All().mutex);
  Names::All().by_start.erase(allocation.start);
}

std::optional<std::string> FindName(const Allocation& allocation) {
  const std::lock_guard lock(Names::All().mutex);
  const auto found = Names::All().by_start.find(allocation.start);
  return found != Names::All().by_start.end() ? std::optional(found->second) : std::nullopt;
}

std::string Describe(const Allocation& allocation) {
  return fmt::format("{} of {} bytes", FindName(allocation).value_or("an allocation"), allocation.bytes);
}

}  // namespace belay::detail
