#include "belay/tiling/op/registry.h"

#include <mutex>
#include <utility>

namespace belay::detail {
namespace {

struct Entry {
  HostFunctions functions;
  ops::OpDef (*make_definition)() = nullptr;
  std::optional<ops::OpDef> definition;
};

}  // namespace

struct Registry {
  std::recursive_mutex mutex;
  std::map<std::string, Entry> operators;
  std::map<std::string, TilingClassMaker> tiling_classes;
};

namespace {

thread_local Registry* scoped_registry = nullptr;

/// Never destroyed, because it points into libraries that may be unloaded first.
Registry& TheRegistry() {
  static auto* const registry = new Registry;
  return scoped_registry != nullptr ? *scoped_registry : *registry;
}

}  // namespace

Registry& MakeRegistry() { return *new Registry; }

RegistryScope::RegistryScope(Registry* registry) : previous_(std::exchange(scoped_registry, registry)) {}
RegistryScope::~RegistryScope() { scoped_registry = previous_; }

HostFunctions& HostFunctionsOf(const char* op_type) {
  const std::lock_guard lock(TheRegistry().mutex);
  return TheRegistry().operators[op_type].functions;
}

bool RegisterTilingClass(const char* name, TilingClassMaker make) {
  const std::lock_guard lock(TheRegistry().mutex);
  return TheRegistry().tiling_classes.emplace(name, make).second;
}

bool RegisterDefinition(const char* op_type, ops::OpDef (*make)()) {
  const std::lock_guard lock(TheRegistry().mutex);
  TheRegistry().operators[op_type].make_definition = make;
  return true;
}

std::vector<const char*> DefinedOperators() {
  const std::lock_guard lock(TheRegistry().mutex);
  std::vector<const char*> names;
  for (const auto& [name, entry] : TheRegistry().operators) {
    if (entry.make_definition != nullptr) names.push_back(name.c_str());
  }
  return names;
}

const ops::OpDef* FindDefinition(const char* op_type) {
  const std::lock_guard lock(TheRegistry().mutex);
  Entry& entry = TheRegistry().operators[op_type];
  if (entry.make_definition == nullptr) return nullptr;
  if (!entry.definition) {
    entry.definition = entry.make_definition();
    if (entry.functions.tiling == nullptr) entry.functions.tiling = entry.definition->belay_ai_core.belay_tiling;
  }
  return &*entry.definition;
}

std::vector<TilingClass> RegisteredTilingClasses() {
  const std::lock_guard lock(TheRegistry().mutex);
  std::vector<TilingClass> classes;
  for (const auto& [name, make] : TheRegistry().tiling_classes) classes.push_back({name.c_str(), make});
  return classes;
}

}  // namespace belay::detail
