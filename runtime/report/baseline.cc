#include "runtime/report/baseline.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

namespace belay::detail {
namespace {

using Json = nlohmann::json;

/// Keeps only the members that a comparison reads, so that neither size nor depth of the rest matters.
bool IsNeeded(int depth, Json::parse_event_t event, const Json& value) {
  if (event != Json::parse_event_t::key) return depth <= 3;
  return depth == 1 ? value == "version" || value == "kernels" : value == "name" || value == "estimated_us";
}

double MeanOf(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

Estimates ParseBaseline(const std::string& file, const std::string& text) {
  const auto damaged = [&](const std::string& why) {
    return BaselineError(fmt::format("the baseline {} is damaged, or is no summary.json: {}", file, why));
  };
  Json summary;
  try {
    summary = Json::parse(text, IsNeeded);
  } catch (const Json::parse_error& error) {
    throw damaged(text.empty() ? "it is empty" : fmt::format("it is not JSON at byte {}", error.byte));
  } catch (const Json::out_of_range&) {
    throw damaged("a number in it is out of range");
  }
  if (!summary.is_object() || !summary["version"].is_number_unsigned() || summary["version"] == 0)
    throw damaged("it has no version");
  if (summary["version"].get<uint64_t>() > kSummaryVersion) {
    throw BaselineError(
        fmt::format("the baseline {} has version {}, and this Belay reads up to version {}; update Belay, or record "
                    "the baseline again",
                    file, summary["version"].get<uint64_t>(), kSummaryVersion));
  }
  if (!summary["kernels"].is_array()) throw damaged("it has no list of kernels");
  Estimates estimates;
  for (size_t i = 0; Json & kernel : summary["kernels"]) {
    ++i;
    if (!kernel.is_object() || !kernel["name"].is_string()) throw damaged(fmt::format("kernel {} has no name", i));
    if (!kernel["estimated_us"].is_number() || kernel["estimated_us"] <= 0)
      throw damaged(fmt::format("kernel {} has no estimated_us above 0", i));
    estimates[kernel["name"]].push_back(kernel["estimated_us"]);
  }
  return estimates;
}

Comparison Compare(const Estimates& baseline, const Estimates& run, double threshold_percent) {
  Comparison comparison;
  for (const auto& [name, after] : run) {
    const auto found = baseline.find(name);
    if (found == baseline.end()) {
      comparison.text += fmt::format("belay: note: kernel {} is not in the baseline\n", name);
      continue;
    }
    // Launch is compared with launch if there are as many, and the worst pair is shown.
    const std::vector<double>& before = found->second;
    std::pair worst = {MeanOf(before), MeanOf(after)};
    std::string which = fmt::format(" (the mean of {} launches, against that of {})", after.size(), before.size());
    for (size_t i = 0; before.size() == after.size() && i < after.size(); ++i) {
      if (i != 0 && after[i] / before[i] <= worst.second / worst.first) continue;
      worst = {before[i], after[i]};
      which = after.size() == 1 ? "" : fmt::format(" (launch {} of {})", i + 1, after.size());
    }
    const double change = 100 * (worst.second / worst.first - 1);
    const bool is_slower = change > threshold_percent;
    comparison.fails |= is_slower;
    comparison.text +=
        fmt::format("belay: {}kernel {} takes {:.2f} us against {:.2f} us in the baseline{}: {:+.1f}%{}\n",
                    is_slower ? "error: " : "", name, worst.second, worst.first, which, change,
                    is_slower ? fmt::format(", past the threshold of {}%", threshold_percent) : "");
  }
  for (const auto& [name, before] : baseline) {
    if (run.contains(name)) continue;
    comparison.text += fmt::format("belay: error: kernel {} of the baseline was not launched, or faulted\n", name);
    comparison.fails = true;
  }
  if (baseline.empty()) comparison = {comparison.text + "belay: error: the baseline holds no kernel\n", true};
  return comparison;
}

}  // namespace belay::detail
