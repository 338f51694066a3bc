// The process's settings, the compiler and the cache.
#include "runtime/compiler/driver/installation.h"

#include "belay/isa/finding_kind.h"
#include "runtime/base/loaded_code.h"
#include "runtime/base/settings.h"
#include "runtime/compiler/cache/cache.h"
#include "runtime/frontends/python/native/requests.h"
#include "runtime/report/finding_filter.h"

namespace belay::python {

using namespace compiler;

Json DescribeProcess(const Json& /*request*/) {
  // The runtime ends the process for a setting that makes no sense. Trying them here first makes that an exception.
  const Settings settings = Settings::Read();
  PartNamedBy(settings.soc);
  if (settings.checks() && settings.write_suppressions != settings.suppressions)
    const detail::FindingFilter trial(settings);
  return {{"version", Installation::Get().version}, {"checks", settings.checks()},
          {"is_strict", settings.strict},           {"profiles", settings.profiles()},
          {"covers", !settings.cover.empty()},      {"shakes", settings.shake.has_value()},
          {"threshold", settings.threshold.value},  {"kinds", detail::kFindingKindNames}};
}

Json FindCached(const Json& request) {
  if (const std::optional<std::filesystem::path> entry = FindInCache(Hash().Add(request.at("key").get<std::string>())))
    return {{"file", *entry}};
  return {{"compiler", Installation::Get().FindCompiler()}, {"cache", RequireCacheFolder()}};
}

Json KeepCached(const Json& request) {
  return KeepInCache(Hash().Add(request.at("key").get<std::string>()), request.at("file").get<std::string>(),
                     ".program");
}

}  // namespace belay::python
