#include "runtime/device/process.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

namespace belay::detail {
namespace {

constexpr int kFailedStatus = 1, kUsageStatus = 2;

struct Finishers {
  pid_t process = getpid();
  std::vector<std::function<bool()>> all;
};

void OnExit(int status, void* argument) {
  const Finishers& finishers = *static_cast<Finishers*>(argument);
  // A forked child has only copies of what its parent will report.
  if (finishers.process != getpid()) return;
  std::cout.flush();
  std::fflush(nullptr);
  bool fails = false;
  for (const auto& finish : finishers.all) fails |= finish();
  if (fails && status == 0) _exit(kFailedStatus);
}

}  // namespace

std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void AtExit(std::function<bool()> finish) {
  static auto* const finishers = new Finishers;
  if (finishers->all.empty()) on_exit(OnExit, finishers);
  finishers->all.push_back(std::move(finish));
}

void RefuseSettings(const std::string& why) {
  fmt::print(stderr, "belay: error: {}\n", why);
  _exit(kUsageStatus);
}

}  // namespace belay::detail
