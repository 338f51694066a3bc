#include "runtime/host/acl/configuration.h"

#include <atomic>
#include <nlohmann/json.hpp>

#include "runtime/base/files.h"
#include "runtime/host/acl/call.h"

namespace belay::detail {
namespace {

std::atomic<uint64_t> thread_stack_bytes = 0;

}  // namespace

void Configure(const char* path) {
  thread_stack_bytes = 0;
  const std::string text = path != nullptr && *path != '\0' ? ReadFile(path) : "";
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return;
  try {
    thread_stack_bytes = nlohmann::json::parse(text).value("/StackSize/simt_stack_size"_json_pointer, uint64_t{0});
  } catch (const nlohmann::json::exception& error) {
    throw acl::Failure{.code = ACL_ERROR_INVALID_FILE, .text = fmt::format("cannot read {}: {}", path, error.what())};
  }
}

uint64_t ConfiguredThreadStackBytes() { return thread_stack_bytes; }

}  // namespace belay::detail
