// Whatever happens to the cache, a run gives the right program or a clear error.
#include <gmock/gmock.h>

#include <future>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Cache : public testing::Test {
 protected:
  void SetUp() override {
    project_.Write("a.asc", "#include <cstdio>\n#include \"outer.h\"\nint main() { printf(\"%d\", kValue); }");
    project_.Write("outer.h", "#include \"inner/value.h\"");
    SetValue(1);
  }

  void SetValue(int value) const {
    project_.Write("inner/value.h", "constexpr int kValue = " + std::to_string(value) + ";");
  }

  /// All that the shell commands print, with a cache of this test's own.
  std::string Shell(const std::string& commands = "belay run a.asc") const {
    const CommandResult result = project_.Run({"BELAY_CACHE=cache", "bash", "-c", commands});
    return result.output + result.errors;
  }

  /// Writes `wrapper`, a compiler that runs `action` each time that it has finished a command with `word` in it.
  void WrapCompiler(const std::string& word, const std::string& action) const {
    const std::string info = Shell("belay info | sed -n 's/^ *compiler *//p'");
    project_.Write("wrapper", "#!/bin/bash\n" + info.substr(0, info.find('\n')) + " \"$@\" || exit\n[[ \"$*\" != *" +
                                  word + "* ]] || { " + action + "; }");
    fs::permissions(project_.folder() / "wrapper", fs::perms::owner_all);
  }

  std::vector<fs::path> Entries() const { return {fs::directory_iterator(project_.folder() / "cache"), {}}; }

  Project project_;
};

TEST_F(Cache, FollowsEveryEditOfAnyHeaderAndCompilesEachStateOnce) {
  const fs::path header = project_.folder() / "inner/value.h";
  const fs::file_time_type date = fs::last_write_time(header);
  for (const int value : {1, 2}) {
    SetValue(value);
    fs::last_write_time(header, date);
    EXPECT_THAT(Shell("belay run -v a.asc"),
                testing::AllOf(testing::StartsWith(std::to_string(value)), HasSubstr(" -E ")));
  }
  SetValue(1);
  EXPECT_EQ(Shell("belay run -v a.asc"), "1");
}

TEST_F(Cache, ForgetsAProgramWhoseHeaderWasSavedWhileItCompiled) {
  WrapCompiler("--as-needed", "sed -i s/1/2/ inner/value.h; touch -d 2001-01-01 inner/value.h");
  EXPECT_EQ(Shell("export BELAY_CLANG=$PWD/wrapper; belay run a.asc; belay run a.asc"), "12");
}

TEST_F(Cache, IsSharedByEightProcessesFromCold) {
  std::vector<std::future<std::string>> runs(8);
  for (std::future<std::string>& run : runs) run = std::async(std::launch::async, [&] { return Shell(); });
  for (std::future<std::string>& run : runs) EXPECT_EQ(run.get(), "1");
  const std::vector<fs::path> entries = Entries();
  EXPECT_EQ(Shell(), "1");
  EXPECT_THAT(Entries(), testing::UnorderedElementsAreArray(entries));
  EXPECT_TRUE(std::ranges::none_of(entries, ScratchFolder::IsOne));
}

TEST_F(Cache, RecoversFromDamageToEachKindOfEntry) {
  ASSERT_EQ(Shell(), "1");
  for (const char* extension : {".program", ".pch", ".sources", ".key"}) {
    int damaged = 0;
    for (const fs::path& entry : Entries()) {
      // A precompiled header is needed again only once its program has gone.
      if (entry.extension() == ".program" && extension == std::string(".pch")) fs::remove(entry);
      if (entry.extension() != extension) continue;
      std::string bytes = ReadFile(entry);
      std::fill(bytes.begin() + bytes.size() / 4, bytes.begin() + bytes.size() / 2, 'x');
      WriteFile(entry, bytes);
      ++damaged;
    }
    EXPECT_GT(damaged, 0) << extension;
    EXPECT_EQ(Shell(), "1") << extension;
  }
}

TEST_F(Cache, KeepsNothingOfAKilledCompile) {
  WrapCompiler("--as-needed", "[[ -e spare ]] || { truncate -s 100 \"${@: -1}\"; kill -KILL $PPID; }");
  EXPECT_EQ(Shell("export BELAY_CLANG=$PWD/wrapper TMPDIR=$PWD; belay run a.asc & wait $! 2>/dev/null; echo -n $?"),
            "137");
  ASSERT_TRUE(std::ranges::any_of(Entries(), ScratchFolder::IsOne));
  EXPECT_EQ(Shell("touch spare; touch -d '2 days ago' cache/*; BELAY_CLANG=$PWD/wrapper belay run a.asc"), "1");
  EXPECT_TRUE(std::ranges::none_of(Entries(), ScratchFolder::IsOne));
}

// A limit on the size of files fails writes as a full disk does.
TEST_F(Cache, SaysWhenTheDiskIsFullAndWorksOnceItIsNot) {
  EXPECT_THAT(Shell("trap '' XFSZ; ulimit -f 64; belay run a.asc || echo failed"),
              testing::AllOf(testing::StartsWith("failed"), HasSubstr("File too large")));
  // This leaves room for all but the precompiled header.
  EXPECT_EQ(Shell("trap '' XFSZ; ulimit -f 1024; belay run a.asc"), "1");
  SetValue(2);
  EXPECT_EQ(Shell(), "2");
}

TEST_F(Cache, MovesToTheTemporaryFolderWhenHomeCannotBeWritten) {
  EXPECT_EQ(
      Shell("unset BELAY_CACHE XDG_CACHE_HOME; HOME=/proc TMPDIR=$PWD belay run a.asc; ls -d belay-cache-* | wc -l"),
      "11\n");
}

TEST_F(Cache, DropsItsOldestEntriesPastItsLimitAndNothingElse) {
  ASSERT_EQ(Shell("belay run a.asc; echo mine > cache/notes.h; touch -d '1 hour ago' cache/*"), "1");
  const std::vector<fs::path> old = Entries();
  project_.Write("b.c", "int main(void) { return 0; }");
  EXPECT_EQ(Shell("BELAY_CACHE_MIB=0 belay run b.c"), "");
  for (const fs::path& entry : old) EXPECT_EQ(fs::exists(entry), entry.filename() == "notes.h") << entry;
  EXPECT_THAT(Shell("BELAY_CACHE_MIB=much belay run a.asc"), HasSubstr("BELAY_CACHE_MIB is 'much'"));
}

}  // namespace
}  // namespace belay::test
