#include "runtime/frontends/commands/supervisor.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/loaded_code.h"
#include "runtime/frontends/commands/child.h"
#include "runtime/report/coverage_counts.h"
#include "runtime/report/finding_filter.h"
#include "runtime/report/suppression_writer.h"

namespace belay::frontends {
namespace {

constexpr int kEndingSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

volatile sig_atomic_t running_child = 0;
volatile sig_atomic_t has_been_signalled = 0;

void ForwardSignal(int number, siginfo_t* signal, void* /*context*/) {
  has_been_signalled = 1;
  // A terminal sends its signals to the whole group, the child included.
  if (running_child != 0 && signal->si_code != SI_KERNEL) kill(running_child, number);
}

/// From now on this process outlives the signals that end its child, so that it can still report.
void ForwardSignalsTo(pid_t child) {
  running_child = child;
  struct sigaction forward = {};
  forward.sa_sigaction = ForwardSignal;
  forward.sa_flags = SA_SIGINFO;
  for (const int number : kEndingSignals) {
    struct sigaction earlier = {};
    sigaction(number, &forward, &earlier);
    if (earlier.sa_handler == SIG_IGN) sigaction(number, &earlier, nullptr);
  }
}

/// Returns the child's status, as waitpid gives it, once all that it has started is over.
int WaitForTree(pid_t child, const detail::Journal& journal) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  running_child = 0;
  struct sigaction wake = {};
  wake.sa_handler = [](int /*number*/) {};
  sigaction(SIGALRM, &wake, nullptr);
  // A daemon leaves the process group, and is waited for only if it has used Belay.
  for (bool has_said = false; has_been_signalled == 0;) {
    alarm(has_said ? 0 : 2);
    if (waitpid(0, nullptr, 0) > 0) continue;
    if (errno == ECHILD && journal.WaitForWriters()) break;
    if (errno != EINTR) break;
    if (has_been_signalled == 0 && !std::exchange(has_said, true))
      fmt::print(stderr, "belay: note: waiting for the processes that the program has left running\n");
  }
  alarm(0);
  return status;
}

/// So that a shell sees how the program ended. The core dump, if any, is the program's.
void EndBySignal(int number) {
  const rlimit no_dump = {};
  setrlimit(RLIMIT_CORE, &no_dump);
  std::signal(number, SIG_DFL);
  raise(number);
}

}  // namespace

Supervisor::Supervisor(Variables options) : variables_(std::move(options)) {
  try {
    settings_ = Settings::Read(variables_);
    PartNamedBy(settings_.soc);
    // This makes the file, which --suppressions may name too.
    if (settings_.checks() && !settings_.write_suppressions.empty())
      const detail::SuppressionWriter trial(settings_.write_suppressions);
    if (settings_.checks()) const detail::FindingFilter trial(settings_);
    // Under the variable alone, the counts of several commands add up.
    if (variables_.contains("BELAY_COVER")) detail::ResetCounts(settings_.cover);
    judge_.emplace(settings_, detail::Judge::Scope::kCommand);
  } catch (const std::runtime_error& error) {
    RefuseSettings(error.what());
  }
  // The program may run others in other folders, as ctest does.
  if (settings_.profiles()) variables_["BELAY_PROFILE"] = settings_.profile_folder();
  for (const SettingDescription& setting : DescribeSettings()) {
    const std::string name(setting.variable);
    const std::string value = variables_.contains(name) ? variables_[name] : Variable(name.c_str());
    if (setting.is_path && !value.empty()) variables_[name] = fs::absolute(value);
  }
}

void Supervisor::Run(const Command& command) const {
  int status = 0;
  detail::Verdict verdict;
  {
    const ScratchFolder scratch;
    const detail::Journal journal(scratch / "journal");
    Variables variables = variables_;
    variables["BELAY_JOURNAL"] = scratch / "journal";
    // Processes that the program leaves behind become children of this one, which can then wait for them.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t child = StartChild(command, variables);
    ForwardSignalsTo(child);
    status = WaitForTree(child, journal);
    verdict = judge_->Conclude(journal);
    if (!settings_.journal.empty()) journal.ForwardTo(detail::Journal(settings_.journal));
  }
  fmt::print(stderr, "{}", verdict.text);
  if (WIFSIGNALED(status)) EndBySignal(WTERMSIG(status));
  if (WIFEXITED(status) && WEXITSTATUS(status) != 0) throw ToolFailed{WEXITSTATUS(status)};
  if (status != 0 || verdict.fails || has_been_signalled != 0) throw ToolFailed{1};
}

}  // namespace belay::frontends
