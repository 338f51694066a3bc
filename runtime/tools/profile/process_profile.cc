// BELAY_PROFILE=DIR: profiles every launch of the process, and reports when it exits.
#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <fstream>

#include "runtime/device/device.h"
#include "runtime/device/kernel_run.h"
#include "runtime/device/process.h"
#include "runtime/tools/profile/baseline.h"
#include "runtime/tools/profile/formats.h"
#include "runtime/tools/profile/recorder.h"
#include "runtime/tools/profile/scratch_file.h"

namespace belay::detail::profile {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSlicesInAll = 240'000, kLaunchesInTrace = 1000;
/// Of the launches of one kernel that differ, so many get a table, advice and a place in the report.
constexpr int64_t kVariantsShown = 4;
constexpr double kDefaultThresholdPercent = 5;

fs::path MakeFolder(std::string name) {
  if (const size_t mark = name.find("%p"); mark != std::string::npos) name.replace(mark, 2, std::to_string(getpid()));
  std::error_code error;
  fs::create_directories(name, error);
  if (error) throw std::system_error(error, "cannot make the folder " + name);
  return fs::absolute(name);
}

std::optional<Estimates> ReadBaseline(const std::string& file) {
  if (file.empty()) return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  if (!stream || fs::is_directory(file)) throw BaselineError("cannot read the baseline " + file);
  return ParseBaseline(file, std::string(std::istreambuf_iterator<char>(stream), {}));
}

double ParseThreshold(std::string text) {
  if (text.empty()) return kDefaultThresholdPercent;
  if (text.ends_with('%')) text.pop_back();
  double percent = -1;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), percent);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(percent) || percent < 0) {
    throw BaselineError(fmt::format("the threshold is '{}', and must be a percentage of 0 or more", text));
  }
  return percent;
}

class ProcessProfile final : public Recorder {
 public:
  explicit ProcessProfile(const fs::path& folder)
      : Recorder(folder), folder_(folder), summary_(folder), trace_(folder) {
    summary_.Append(fmt::format("{{\"version\": {}, \"kernels\": [", kSummaryVersion));
    trace_.Append("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
  }

  void OnLaunchEnd(const KernelRun& run) override {
    if (run.finding())
      fmt::print(stderr, "belay: note: kernel {} ended in error, so it has no profile\n", run.plan().kernel.name);
    Recorder::OnLaunchEnd(run);
  }

  /// Returns whether the run fails.
  bool Finish() {
    for (size_t i = 0; i < shown_.size(); ++i) fmt::print(stderr, "{}\n", TableOf(shown_[i], alike_[i]));
    if (launches_ == 0) fmt::print(stderr, "belay: note: the program ran no kernel to its end\n");
    if (unshown_ != 0) fmt::print(stderr, "belay: note: {} more launches are in summary.json\n", unshown_);
    if (is_cut_)
      fmt::print(stderr,
                 "belay: note: the trace is cut after the first instructions of each core; all totals are exact\n");
    try {
      if (!has_failed_) WriteFiles();
    } catch (const std::system_error& error) {
      OnFailure(error.what());
    }
    if (!baseline_) return has_failed_;
    const Comparison comparison = Compare(*baseline_, estimates_, threshold_);
    fmt::print(stderr, "{}", comparison.text);
    return has_failed_ || comparison.fails;
  }

 private:
  void OnRecorded(const Recording& recording, SiteTable& sites) override {
    const bool is_traced = launches_ < kLaunchesInTrace && slices_left_ != 0;
    KernelProfile profile = ProfileOf(recording, sites, is_traced ? std::min(kSlicesPerLaunch, slices_left_) : 0);
    slices_left_ -= profile.timing.slices.size();
    is_cut_ |= profile.timing.slices_are_cut;

    const auto is_alike = [&](const KernelProfile& other) {
      return other.name == profile.name && other.blocks == profile.blocks &&
             other.instructions == profile.instructions &&
             std::abs(other.estimated_us / profile.estimated_us - 1) < 0.01;
    };
    const auto alike = std::ranges::find_if(shown_, is_alike);
    const bool is_shown =
        alike == shown_.end() && std::ranges::count(shown_, profile.name, &KernelProfile::name) < kVariantsShown;
    if (is_shown) profile.advice = AdviceFor(profile, recording, sites);
    if (alike != shown_.end()) profile.advice = alike->advice;

    const nlohmann::ordered_json entry = SummaryOf(profile);
    summary_.Append((launches_ == 0 ? "\n" : ",\n") + Dump(entry));
    if (is_traced) trace_.Append(TraceEventsOf(profile, launches_, elapsed_us_));
    // As the summary has it, so that a run equals its own baseline.
    if (baseline_) estimates_[profile.name].push_back(entry["estimated_us"]);
    ++launches_;
    elapsed_us_ += profile.estimated_us;
    if (alike != shown_.end()) {
      ++alike_[alike - shown_.begin()];
    } else if (is_shown) {
      shown_.push_back(std::move(profile));
      alike_.push_back(1);
    } else {
      ++unshown_;
    }
  }

  void OnFailure(const std::string& why) override {
    if (!std::exchange(has_failed_, true)) fmt::print(stderr, "belay: error: the profile is lost: {}\n", why);
  }

  void WriteFiles() {
    summary_.Append("\n]}\n");
    summary_.SaveAs("summary.json");
    trace_.Append(fmt::format(
        R"({{"ph":"M","name":"process_name","pid":0,"args":{{"name":"Belay's estimate"}}}}],"otherData":{{"is_cut":{}}}}})"
        "\n",
        is_cut_));
    trace_.SaveAs("trace.json");
    ScratchFile report(folder_);
    report.Append(ReportOf(shown_));
    report.SaveAs("report.html");
    fmt::print(stderr, "belay: these are estimates; summary.json, trace.json and report.html are in {}\n",
               folder_.string());
  }

  const std::optional<Estimates> baseline_ = ReadBaseline(Setting("BELAY_PROFILE_BASELINE"));
  const double threshold_ = ParseThreshold(Setting("BELAY_PROFILE_THRESHOLD"));
  const fs::path folder_;
  ScratchFile summary_, trace_;
  Estimates estimates_;
  std::vector<KernelProfile> shown_;
  std::vector<uint64_t> alike_;  ///< How many launches each of those stands for.
  uint64_t launches_ = 0, unshown_ = 0;
  size_t slices_left_ = kSlicesInAll;
  double elapsed_us_ = 0;
  bool is_cut_ = false, has_failed_ = false;
};

[[gnu::constructor]] void StartIfAsked() {
  const std::string folder = Setting("BELAY_PROFILE");
  if (folder.empty()) return;
  try {
    // It lives as long as the device does.
    static auto* const profile = new ProcessProfile(MakeFolder(folder));
    Device::Acquire()->Attach(*profile);
    AtExit([] { return profile->Finish(); });
  } catch (const std::runtime_error& error) {
    RefuseSettings(error.what());
  }
}

}  // namespace
}  // namespace belay::detail::profile
