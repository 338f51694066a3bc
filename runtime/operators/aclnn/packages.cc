#include "runtime/operators/aclnn/packages.h"

#include <mutex>

#include "belay/aclnn/generated_calls.h"
#include "runtime/base/error.h"
#include "runtime/operators/source_files.h"

namespace belay::operators {
namespace {

using detail::KernelSetting;

std::mutex mutex;

/// By the operator's name in snake case.
std::map<std::string, std::vector<KernelSetting>>& Settings() {
  static std::map<std::string, std::vector<KernelSetting>> settings;
  return settings;
}

/// By the operator's type.
std::map<std::string, ProjectOptions>& Projects() {
  static std::map<std::string, ProjectOptions> projects;
  return projects;
}

KernelSource FindPackagedKernel(const Signature& signature) {
  const std::lock_guard lock(mutex);
  KernelSource source;
  for (const KernelSetting& setting : Settings()[SnakeCase(signature.type)]) {
    if (*setting.op_type != '\0' && setting.op_type != signature.type) continue;
    if (*setting.part != '\0' && !IsOfFamily(setting.part, *signature.part)) continue;
    if (setting.kind == KernelSetting::kOption) source.options.emplace_back(setting.value);
    if (setting.kind == KernelSetting::kFile || (setting.kind == KernelSetting::kFolder && source.file.empty()))
      source.file = setting.value;
    if (setting.kind == KernelSetting::kFolder) source.options.push_back(fmt::format("-I{}", setting.value));
  }
  if (source.file.empty()) throw belay::Error("the package of {} has no npu_op_kernel_library", signature.type);
  if (std::filesystem::is_directory(source.file)) source.file = FindKernelFile(signature, source.file);
  return source;
}

const detail::Part& PartFor(const std::string& op_type) {
  for (const detail::Architecture& chip : detail::kArchitectures) {
    const detail::Part& part = SelectedPart(chip.id);
    if (SignatureFor(op_type, part).SupportsChip()) return part;
  }
  return SelectedPart();
}

}  // namespace

const Operator& PackagedOperator(const std::string& op_type) {
  // Never destroyed, since a program may keep an executor in a static.
  static auto& operators = *new std::map<std::string, Operator>;
  const std::lock_guard lock(mutex);
  if (const auto known = operators.find(op_type); known != operators.end()) return known->second;
  if (const auto project = Projects().find(op_type); project != Projects().end())
    return operators.try_emplace(op_type, project->second).first->second;
  const Signature signature = SignatureFor(op_type, PartFor(op_type));
  return operators.try_emplace(op_type, signature, [signature] { return FindPackagedKernel(signature); }).first->second;
}

}  // namespace belay::operators

bool belay::detail::RegisterKernels(std::initializer_list<KernelSetting> settings,
                                    std::initializer_list<const char*> op_names) {
  const std::lock_guard lock(operators::mutex);
  for (const char* name : op_names) operators::Settings()[name] = settings;
  return true;
}

bool belay::detail::RegisterProject(const char* op_type, const char* folder,
                                    std::initializer_list<const char*> options) {
  const std::lock_guard lock(operators::mutex);
  operators::Projects().try_emplace(
      op_type, operators::ProjectOptions{
                   .folder = folder, .type = op_type, .compiler_options = {options.begin(), options.end()}});
  return true;
}
