#include "runtime/report/suppressions.h"

#include <gmock/gmock.h>

#include "tests/support/project.h"
#include "tests/support/random.h"

namespace belay::detail::check {
namespace {

TEST(Suppressions, AnyDamageGivesRulesOrAnErrorThatNamesTheFile) {
  const std::string whole = ReadFile(test::SourceFolder() / "docs/examples/faulty/known.supp");
  const Finding finding = {.kind = FindingKind::kDeadlock, .kernel = "experimental_add"};
  int matched = 0, refused = 0;
  for (int seed = 0; seed < 20000; ++seed) {
    try {
      matched += Suppressions("known.supp", test::Random(seed).Damaged(whole)).Match(finding) ? 1 : 0;
    } catch (const SettingsError& error) {
      ASSERT_THAT(error.what(), testing::StartsWith("known.supp"));
      ++refused;
    }
  }
  EXPECT_GT(matched, 1000);
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace belay::detail::check
