// How shape inference, which has no platform in its context, asks which part it is for.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "belay/tiling/platform.h"

// Host code relies on the vendor's platform headers for these.
using std::map, std::string, std::vector;

namespace fe {

struct StrInfo {
  std::string short_soc_version;
};
struct SoCInfo {
  uint32_t ai_core_cnt = 0, vector_core_cnt = 0;
  uint64_t l2_size = 0;
};
struct AiCoreSpec {
  uint64_t ub_size = 0, l1_size = 0, l0_a_size = 0, l0_b_size = 0, l0_c_size = 0;
};
struct PlatformInfo {
  StrInfo str_info;
  SoCInfo soc_info;
  AiCoreSpec ai_core_spec;
};
struct OptionalInfo {
  std::string soc_version;
};

class OptionalInfos {
 public:
  /// The name of the SoC, such as "Ascend910B1". Setting it changes only this object.
  ///@{
  std::string GetSocVersion() const { return soc_version_; }
  void SetSocVersion(std::string soc_version) { soc_version_ = std::move(soc_version); }
  ///@}

 private:
  std::string soc_version_;
};

class PlatformInfoManager {
 public:
  /// Gives the process's one manager.
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager manager;
    return manager;
  }

  /// Describes the SoC that BELAY_SOC names, or else the default one. It returns 0, for success.
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
    const auto text = [part = PlatFormInfos()](const char* section, const char* key) {
      std::string figure;
      part.GetPlatformRes(section, key, figure);
      return figure;
    };
    const auto count = [&](const char* key) { return static_cast<uint32_t>(std::stoul(text("SoCInfo", key))); };
    const auto size = [&](const char* key) -> uint64_t { return std::stoull(text("AICoreSpec", key)); };
    info = {{text("version", "Short_SoC_version")},
            {count("ai_core_cnt"), count("vector_core_cnt"), count("l2_size")},
            {size("ub_size"), size("l1_size"), size("l0_a_size"), size("l0_b_size"), size("l0_c_size")}};
    optional = {text("version", "SoC_version")};
    return 0;
  }

  /// The same, as a table.
  uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& info, OptionalInfos& optional) const {
    info = PlatFormInfos();
    std::string version;
    info.GetPlatformRes("version", "SoC_version", version);
    optional.SetSocVersion(version);
    return 0;
  }
};

}  // namespace fe
