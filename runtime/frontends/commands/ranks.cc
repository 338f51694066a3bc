#include "runtime/frontends/commands/ranks.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/frontends/commands/child.h"

namespace belay::frontends {
namespace {

using Clock = std::chrono::steady_clock;
/// By process.
using Ranks = std::map<pid_t, uint32_t>;

/// Longer than a kernel waits for a peer that has gone.
constexpr std::chrono::seconds kTimeToReport(5), kTimeToEnd(2);

/// For libraries that meet by TCP, as torch.distributed does.
uint16_t FindFreePort() {
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof(address);
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  const int trial = socket(AF_INET, SOCK_STREAM, 0);
  const bool is_bound = bind(trial, generic, length) == 0 && getsockname(trial, generic, &length) == 0;
  const int error = errno;
  close(trial);
  if (!is_bound) throw Error("cannot find a free port for the ranks: {}", std::strerror(error));
  return ntohs(address.sin_port);
}

/// Ranks find each other by their table's contents, so `job` keeps those of two commands apart.
std::string RankTable(uint32_t count, const std::string& job) {
  std::vector<std::string> devices;
  devices.reserve(count);
  for (uint32_t rank = 0; rank < count; ++rank)
    devices.push_back(fmt::format(R"({{"device_id": "{0}", "rank_id": "{0}"}})", rank));
  return fmt::format(R"({{"version": "1.0", "status": "completed", "server_count": "1", )"
                     R"("server_list": [{{"server_id": "{}", "device": [{}]}}]}})",
                     job, fmt::join(devices, ", "));
}

/// Returns when all have ended, or when the time is up.
void WaitAtMost(Ranks& running, Clock::duration time) {
  for (const Clock::time_point deadline = Clock::now() + time; !running.empty() && Clock::now() < deadline;) {
    if (running.erase(waitpid(-1, nullptr, WNOHANG)) == 0) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void EndOthers(Ranks& running) {
  WaitAtMost(running, kTimeToReport);
  for (const auto& [process, rank] : running) fmt::print(stderr, "belay: note: ending rank {}\n", rank);
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (const auto& [process, rank] : running) kill(process, signal);
    WaitAtMost(running, kTimeToEnd);
  }
}

}  // namespace

Command AsRanks(const Command& command, uint32_t count) {
  if (count == 0) return command;
  Command starter = {compiler::Installation::Get().program_folder / "belay", kStartRanksCommand, std::to_string(count),
                     "--"};
  Append(starter, command);
  return starter;
}

void StartRanks(const Command& command, uint32_t count) {
  if (command.empty()) throw Error("use belay run --ranks");
  const ScratchFolder scratch;
  const std::string size = std::to_string(count), table = scratch / "rank_table.json";
  WriteFile(table, RankTable(count, fmt::format("belay-{}", getpid())));
  Variables variables = {{"WORLD_SIZE", size},         {"LOCAL_WORLD_SIZE", size},
                         {"RANK_SIZE", size},          {"RANK_TABLE_FILE", table},
                         {"MASTER_ADDR", "127.0.0.1"}, {"MASTER_PORT", std::to_string(FindFreePort())}};
  if (ProcessSettings().devices.value < count) variables["BELAY_DEVICES"] = size;
  Ranks running;
  for (uint32_t rank = 0; rank < count; ++rank) {
    for (const char* name : {"RANK", "LOCAL_RANK", "RANK_ID"}) variables[name] = std::to_string(rank);
    running[StartChild(command, variables)] = rank;
  }
  while (!running.empty()) {
    int status = 0;
    const auto ended = running.extract(wait(&status));
    if (ended.empty() || status == 0) continue;
    if (WIFSIGNALED(status)) {
      fmt::print(stderr, "belay: error: rank {} has died: {}\n", ended.mapped(), strsignal(WTERMSIG(status)));
    } else {
      fmt::print(stderr, "belay: note: rank {} has ended with status {}\n", ended.mapped(), WEXITSTATUS(status));
    }
    EndOthers(running);
    throw ToolFailed{WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status)};
  }
}

}  // namespace belay::frontends
