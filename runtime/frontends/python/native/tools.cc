// Findings and profiles as values, and the verdict of a whole run.
#include <pthread.h>

#include <mutex>
#include <set>

#include "acl/acl.h"
#include "runtime/base/error.h"
#include "runtime/frontends/python/native/requests.h"
#include "runtime/host/process.h"
#include "runtime/host/scoped_tools.h"
#include "runtime/report/coverage_counts.h"
#include "runtime/report/suppression_writer.h"
#include "runtime/report/verdict.h"

namespace belay::python {
namespace {

using namespace detail;

/// What waits for Python to take it. The runtime calls with a device's lock held, so this never takes the
/// interpreter's lock: a thread that holds that one may be waiting for the device.
struct Inbox {
  static Inbox& Get() {
    static auto* const inbox = new Inbox;
    return *inbox;
  }

  std::mutex mutex;
  Json findings = Json::array();
  /// By the number that Python gave each profiler.
  std::map<int, Json> profiles;
  /// The kinds that Python answers for, so that the process neither prints nor counts them.
  std::set<std::string> claimed_kinds;
  /// Py_AddPendingCall, which needs no lock, and the function that it is to call.
  int (*add_pending_call)(void* function, void* argument) = nullptr;
  void* take_findings = nullptr;
};

bool OnFinding(const Finding& finding) {
  const SourceFrame& frame = finding.FrameOf(finding.site);
  Inbox& inbox = Inbox::Get();
  const std::lock_guard lock(inbox.mutex);
  const bool is_claimed = inbox.claimed_kinds.contains(NameOf(finding.kind));
  if (inbox.add_pending_call != nullptr && inbox.findings.empty()) inbox.add_pending_call(inbox.take_findings, nullptr);
  inbox.findings.push_back({{"kind", NameOf(finding.kind)},
                            {"severity", finding.severity == Severity::kError ? "error" : "warning"},
                            {"file", finding.site.frames.empty() && finding.kernel.empty() ? "" : frame.path},
                            {"line", frame.line},
                            {"message", finding.message},
                            {"kernel", finding.kernel},
                            {"text", Format(finding)},
                            {"stops_launch", finding.effect == Effect::kStopsLaunch},
                            {"is_claimed", is_claimed},
                            {"thread", static_cast<uint64_t>(pthread_self())}});
  return is_claimed;
}

AttachedTool MakeProfiler(int number) {
  const auto keep = [number](Json entry) {
    const std::lock_guard lock(Inbox::Get().mutex);
    Inbox::Get().profiles[number].push_back(std::move(entry));
  };
  return AttachProfiler({.on_launch = [keep](const std::string& summary) { keep(Json::parse(summary)); },
                         .on_failure = [keep](const std::string& cause) { keep({{"failure", cause}}); }});
}

/// What a `belay` command keeps while its program runs.
struct Run {
  Judge judge;
  Journal journal;
};

}  // namespace

Json Listen(const Json& request) {
  SetFindingListener(OnFinding);
  Inbox& inbox = Inbox::Get();
  const std::lock_guard lock(inbox.mutex);
  inbox.add_pending_call = FromHandle<int(void*, void*)>(request.at("add_pending_call"));
  inbox.take_findings = FromHandle<void>(request.at("take_findings"));
  return {};
}

Json Claim(const Json& request) {
  const std::lock_guard lock(Inbox::Get().mutex);
  Inbox::Get().claimed_kinds = request.at("kinds");
  return {};
}

Json TakeFindings(const Json& /*request*/) {
  const std::lock_guard lock(Inbox::Get().mutex);
  return std::exchange(Inbox::Get().findings, Json::array());
}

Json AttachTool(const Json& request) {
  const std::string tool = request.at("tool");
  if (tool == "checker") return HandleOf(new AttachedTool(AttachChecker()));
  if (tool == "crash handler") return HandleOf(new AttachedTool(AttachCrashHandler()));
  if (tool == "profiler") return HandleOf(new AttachedTool(MakeProfiler(request.at("number"))));
  if (tool == "shake") return HandleOf(new AttachedTool(AttachShake(request.at("number"))));
  throw Error("there is no tool '{}'", tool);
}

Json DetachTool(const Json& request) {
  delete FromHandle<AttachedTool>(request.at("handle"));
  return {};
}

Json Synchronize(const Json& /*request*/) {
  std::string errors;
  for (Device& device : ProcessSystem().devices()) {
    for (const std::shared_ptr<Stream>& stream : ProcessSystem().streams().Of(device)) {
      // A stream that is held for good must not hang the session, and one that is captured has nothing to wait for.
      constexpr int32_t kPatienceMs = 1000;
      aclmdlRICaptureStatus capture = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
      aclmdlRI graph = nullptr;
      aclmdlRICaptureGetInfo(stream.get(), &capture, &graph);
      if (capture != ACL_MODEL_RI_CAPTURE_STATUS_NONE || stream->submitted_tasks == 0) continue;
      if (aclrtSynchronizeStreamWithTimeout(stream.get(), kPatienceMs) != ACL_SUCCESS) errors += aclGetRecentErrMsg();
    }
  }
  return errors;
}

Json TakeProfiles(const Json& request) {
  const std::lock_guard lock(Inbox::Get().mutex);
  const auto entries = Inbox::Get().profiles.extract(request.at("number").get<int>());
  return entries.empty() ? Json::array() : entries.mapped();
}

Json CompareEstimates(const Json& request) {
  const Comparison comparison = Compare(request.at("baseline"), request.at("run"), request.at("threshold"));
  return {{"text", comparison.text}, {"fails", comparison.fails}};
}

Json BeginRun(const Json& request) {
  // The variable is set already, for the processes below; this one is the judge.
  const Settings settings = Settings::Read({{"BELAY_JOURNAL", ""}});
  if (request.at("resets_counts")) ResetCounts(settings.cover);
  // This makes the file, which the suppressions may name too.
  if (settings.checks() && !settings.write_suppressions.empty())
    const SuppressionWriter trial(settings.write_suppressions);
  return HandleOf(new Run{Judge(settings, Judge::Scope::kCommand), Journal(request.at("journal").get<std::string>())});
}

Json ConcludeRun(const Json& request) {
  const std::unique_ptr<Run> run(FromHandle<Run>(request.at("handle")));
  const Verdict verdict = run->judge.Conclude(run->journal);
  return {{"text", verdict.text}, {"fails", verdict.fails}};
}

}  // namespace belay::python
