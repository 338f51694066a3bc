#include "runtime/tools/profile/profiler.h"

#include <fmt/format.h>
#include <unistd.h>

#include "runtime/base/settings.h"
#include "runtime/base/unnamed_file.h"
#include "runtime/device/kernel_run.h"
#include "runtime/report/verdict.h"
#include "runtime/tools/profile/costs_file.h"
#include "runtime/tools/profile/formats.h"
#include "runtime/tools/profile/recording_file.h"

namespace belay::detail::profile {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSlicesInAll = 240'000, kLaunchesInTrace = 1000;
/// So many launches that differ get a table, advice and a place in the report, each with a timeline of its own.
constexpr size_t kLaunchesShown = 100, kLeastSlices = 6000;

}  // namespace

class ProfileWriter::ProcessProfile {
 public:
  ProcessProfile(const fs::path& folder_pattern, const Journal& journal)
      : journal_(journal), folder_(MakeProfileFolder(folder_pattern)), trace_(folder_) {
    // Processes that share a folder number their files, from the second on.
    const uint64_t number = ++journal.counters().profiled_processes;
    if (number != 1 && WithProcessId(folder_pattern) == folder_pattern) suffix_ = fmt::format("-{}", number);
    trace_.Append("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
  }

  bool is_of_this_process() const { return process_ == getpid(); }

  void Add(const Recording& recording, SiteTable& sites) {
    const bool is_traced = launches_ < kLaunchesInTrace && slices_left_ != 0;
    const bool has_room = shown_.size() < kLaunchesShown;
    KernelProfile profile = ProfileOf(
        recording, sites, is_traced || has_room ? std::clamp(slices_left_, kLeastSlices, kSlicesPerLaunch) : 0);
    slices_left_ -= std::min(slices_left_, profile.timing.slices.size());
    if (ProcessSettings().record)
      SaveRecording(recording, folder_, fmt::format("launch{}-{}.recording", suffix_, launches_ + 1));
    is_cut_ |= profile.timing.slices_are_cut;

    const auto is_alike = [&](const KernelProfile& other) {
      return other.Title() == profile.Title() && other.blocks == profile.blocks && other.rank == profile.rank &&
             other.instructions == profile.instructions &&
             std::abs(other.estimated_us / profile.estimated_us - 1) < 0.01;
    };
    const auto alike = std::ranges::find_if(shown_, is_alike);
    const bool is_shown = alike == shown_.end() && has_room;
    if (is_shown) profile.advice = AdviceFor(profile, recording, sites);
    if (alike != shown_.end()) profile.advice = alike->advice;

    const nlohmann::ordered_json entry = SummaryOf(profile, sources_);
    // The estimate is as the summary has it, so that a run equals its own baseline.
    journal_.Append(Journal::ProfiledLaunch{
        .kernel = profile.name, .estimated_us = entry["estimated_us"], .folder = folder_, .summary = Dump(entry)});
    if (is_traced) trace_.Append(TraceEventsOf(profile, launches_, elapsed_us_));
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

  void PrintTables() const {
    for (size_t i = 0; i < shown_.size(); ++i) fmt::print(stderr, "{}\n", TableOf(shown_[i], alike_[i]));
    if (unshown_ != 0) fmt::print(stderr, "belay: note: {} more launches are in summary.json\n", unshown_);
    if (is_cut_)
      fmt::print(stderr,
                 "belay: note: the trace is cut after the first instructions of each core; all totals are exact\n");
  }

  void WriteFiles() {
    trace_.Append(fmt::format(
        R"({{"ph":"M","name":"process_name","pid":0,"args":{{"name":"Belay's estimate"}}}}],"otherData":{{"is_cut":{}}}}})"
        "\n",
        is_cut_));
    trace_.SaveAs("trace" + suffix_ + ".json");
    UnnamedFile report(folder_);
    report.Append(ReportOf(shown_, sources_));
    report.SaveAs("report" + suffix_ + ".html");
    fmt::print(stderr, "belay: these are estimates; summary.json, trace{0}.json and report{0}.html are in {1}\n",
               suffix_, folder_.string());
  }

 private:
  const Journal& journal_;
  const pid_t process_ = getpid();
  const fs::path folder_;
  std::string suffix_;
  UnnamedFile trace_;
  SourceFiles sources_;
  std::vector<KernelProfile> shown_;
  std::vector<uint64_t> alike_;  ///< How many launches each of those stands for.
  uint64_t launches_ = 0, unshown_ = 0;
  size_t slices_left_ = kSlicesInAll;
  double elapsed_us_ = 0;
  bool is_cut_ = false;
};

ProfileWriter::ProfileWriter(const fs::path& folder_pattern, const Journal& journal)
    : folder_pattern_(fs::absolute(folder_pattern)),
      first_folder_(MakeProfileFolder(folder_pattern)),
      journal_(journal) {
  // A mistake in the file of constants should not wait for the first launch.
  ReadCosts(ProcessSettings().costs);
}

ProfileWriter::~ProfileWriter() = default;

void ProfileWriter::Add(const Recording& recording, SiteTable& sites) {
  const std::lock_guard lock(mutex_);
  if (profile_ == nullptr || !profile_->is_of_this_process())
    profile_ = std::make_unique<ProcessProfile>(folder_pattern_, journal_);
  profile_->Add(recording, sites);
}

void ProfileWriter::Fail(const std::string& cause) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(has_failed_, true)) return;
  fmt::print(stderr, "belay: error: the profile is lost: {}\n", cause);
  ++journal_.counters().failures;
}

bool ProfileWriter::Finish() {
  try {
    const std::lock_guard lock(mutex_);
    if (profile_ == nullptr || !profile_->is_of_this_process()) return !has_failed_;
    profile_->PrintTables();
    if (!has_failed_) profile_->WriteFiles();
    return !has_failed_;
  } catch (const std::system_error& error) {
    Fail(error.what());
    return false;
  }
}

void Profiler::OnLaunchEnd(const KernelRun& run) {
  if (run.finding())
    fmt::print(stderr, "belay: note: kernel {} ended in error, so it has no profile\n", run.plan().kernel.name);
  Recorder::OnLaunchEnd(run);
}

}  // namespace belay::detail::profile
