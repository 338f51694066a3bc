#include "tests/support/checking.h"

#include <optional>
#include <utility>

#include "runtime/host/process.h"
#include "runtime/tools/check/checker.h"

namespace belay::test {
namespace {

class Collector final : public detail::FindingSink, public testing::EmptyTestEventListener {
 public:
  void OnFinding(const detail::Finding& finding, const std::string& /*identity*/, uint64_t /*count*/) override {
    text += Format(finding);
  }

  void OnTestStart(const testing::TestInfo& /*test*/) override { Start(); }

  void Start() { checker.emplace(detail::CurrentDevice(), *this, detail::check::Faults::kStopTheLaunch); }

  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    checker.reset();
    if (!text.empty()) ADD_FAILURE() << "The checker found:\n" << TakeFindings();
  }

  std::optional<detail::check::Checker> checker;
  std::string text;
};

/// GoogleTest owns it.
Collector* const collector = [] {
  auto* listener = new Collector;
  testing::UnitTest::GetInstance()->listeners().Append(listener);
  return listener;
}();

}  // namespace

std::string TakeFindings() { return std::exchange(collector->text, {}); }

void WithoutChecker(const std::function<void()>& body) {
  const bool was_checking = collector->checker.has_value();
  collector->checker.reset();
  body();
  if (was_checking) collector->Start();
}

}  // namespace belay::test
