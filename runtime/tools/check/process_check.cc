// BELAY_CHECK=1: checks the whole process, prints each finding once, and turns errors into its exit status.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <sstream>

#include "runtime/device/device.h"
#include "runtime/device/kernel_run.h"
#include "runtime/device/process.h"
#include "runtime/report/sarif.h"
#include "runtime/report/suppressions.h"
#include "runtime/tools/check/checker.h"

/// For gdb: `break belay_on_finding` stops at each finding, on the stack of the core that meets it.
extern "C" BELAY_EXPORT [[gnu::noinline]] void belay_on_finding(const char* text) { asm volatile("" : : "r"(text)); }

namespace belay::detail::check {
namespace {

bool IsOn(const char* name) {
  const std::string value = Setting(name);
  if (!value.empty() && value != "0" && value != "1")
    throw SettingsError(fmt::format("{} is '{}'; set it to 1 or 0", name, value));
  return value == "1";
}

class ProcessCheck final : public FindingSink, public Observer {
 public:
  ProcessCheck() : is_strict_(IsOn("BELAY_CHECK_STRICT")) {
    std::istringstream kinds(Setting("BELAY_CHECK_ONLY"));
    for (std::string kind; std::getline(kinds >> std::ws, kind, ',');) only_.insert(ParseKind(kind));
    if (const std::string file = Setting("BELAY_CHECK_SUPPRESSIONS"); !file.empty()) {
      std::ifstream stream(file, std::ios::binary);
      if (!stream || std::filesystem::is_directory(file))
        throw SettingsError(fmt::format("cannot read the suppression file {}", file));
      suppressions_ = Suppressions(file, std::string(std::istreambuf_iterator<char>(stream), {}));
    }
    if (const std::string file = Setting("BELAY_CHECK_SARIF"); !file.empty()) {
      sarif_file_ = std::filesystem::absolute(file);
      if (!WriteSarif()) throw SettingsError(fmt::format("cannot write {}: {}", file, std::strerror(errno)));
    }
  }

  void OnLaunchBegin(const KernelRun& run) override {
    const KernelRecord& kernel = run.plan().kernel;
    if (kernel.instrumented || std::exchange(has_noted_limits_, true)) return;
    fmt::print(stderr,
               "belay: note: kernel {} was built without --sanitizer, so raw pointers and values cut short by 8- or "
               "16-bit parameters are not checked; "
               "add that option to belay-cc or CMAKE_ASC_FLAGS\n",
               kernel.name);
  }

  void OnDiscovery(const Finding& finding) override {
    if (IsWanted(finding)) belay_on_finding(Format(finding).c_str());
  }

  void OnFinding(const Finding& finding, const std::string& identity, uint64_t count) override {
    if (!IsWanted(finding)) {
      hidden_.insert(identity);
      return;
    }
    const auto [known, is_new] = places_.try_emplace(identity, findings_.size());
    if (is_new) findings_.push_back({finding, 0});
    findings_[known->second].count += count;
    if (!is_new) return;
    Print(finding);
    // At once, in case the program never exits normally.
    WriteSarif();
  }

  /// Returns whether the findings fail the run.
  bool Finish() const {
    const auto errors = std::ranges::count(findings_, Severity::kError,
                                           [](const CountedFinding& each) { return each.finding.severity; });
    const auto warnings = std::ssize(findings_) - errors;
    uint64_t times = 0;
    for (const CountedFinding& each : findings_) times += each.count;
    if (!findings_.empty()) {
      fmt::print(stderr, "belay: {} error{} and {} warning{}, met {} time{}{}\n", errors, errors == 1 ? "" : "s",
                 warnings, warnings == 1 ? "" : "s", times, times == 1 ? "" : "s",
                 hidden_.empty() ? "" : fmt::format("; {} suppressed", hidden_.size()));
    }
    const bool is_written = WriteSarif();
    if (!is_written) fmt::print(stderr, "belay: error: cannot write {}\n", sarif_file_.string());
    return errors != 0 || (is_strict_ && warnings != 0) || !is_written;
  }

 private:
  bool IsWanted(const Finding& finding) const {
    return (only_.empty() || only_.contains(finding.kind)) && !suppressions_.Match(finding);
  }

  bool WriteSarif() const {
    if (sarif_file_.empty()) return true;
    std::ofstream stream(sarif_file_);
    stream << FormatSarif(findings_) << std::flush;
    return stream.good();
  }

  bool is_strict_;
  std::set<FindingKind> only_;
  Suppressions suppressions_;
  std::filesystem::path sarif_file_;
  std::vector<CountedFinding> findings_;
  std::map<std::string, size_t> places_;
  std::set<std::string> hidden_;
  bool has_noted_limits_ = false;
};

[[gnu::constructor]] void StartIfAsked() {
  try {
    if (!IsOn("BELAY_CHECK")) return;
    // These live as long as the device does.
    static auto* const check = new ProcessCheck;
    [[maybe_unused]] static const auto* const checker = new Checker(*check, true);
    Device::Acquire()->Attach(*check);
    AtExit([] { return check->Finish(); });
  } catch (const std::runtime_error& error) {
    RefuseSettings(error.what());
  }
}

}  // namespace
}  // namespace belay::detail::check
