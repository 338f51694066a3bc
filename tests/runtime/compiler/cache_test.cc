// Whatever happens to the cache, a run gives the right program or a clear error.
#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "runtime/base/process.h"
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
    project_.Write("wrapper", "#!/bin/bash\n" + info.substr(0, info.find('\n')) + " \"$@\" || exit\n[[ \"$*\" != *'" +
                                  word + "'* ]] || { " + action + "; }");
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

TEST_F(Cache, ForgetsAProgramWhoseHeaderWasDeletedWhileItCompiled) {
  WrapCompiler("--as-needed", "rm inner/value.h");
  EXPECT_THAT(Shell("export BELAY_CLANG=$PWD/wrapper; belay run a.asc; belay run a.asc"),
              testing::AllOf(testing::StartsWith("1"), HasSubstr("'inner/value.h' file not found")));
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

TEST_F(Cache, NoticesAHeaderThatAppearsWhereTheCompilerLookedInVain) {
  project_.Write("src/b.c", R"(#include <stdio.h>
#include "plain.h"
#include "deep/own.h"
#include "quoted.h"
#include <chain.h>
#include <later.h>
#define NAME <computed.h>
#include NAME
#define HAS(name) __has_include(name)
#if __has_include("tuning.h") || \
    HAS(<wrapped.h>)
#define OPTIONAL 1
#else
#define OPTIONAL 0
#endif
int main(void) { printf("%d%d%d%d%d%d%d%d", PLAIN, OWN, QUOTED, NEXT, LATER, COMPUTED, FORCED, OPTIONAL); })");
  project_.Write("first/chain.h", "#include_next <chain.h>");
  for (const char* folder : {"second", "quotes"}) fs::create_directories(project_.folder() / folder);
  const std::tuple<const char*, const char*, const char*> headers[] = {
      {"plain.h", "PLAIN", "first"}, {"deep/own.h", "OWN", "src"},    {"quoted.h", "QUOTED", "quotes"},
      {"chain.h", "NEXT", "second"}, {"later.h", "LATER", "not_yet"}, {"computed.h", "COMPUTED", "second"},
      {"forced.h", "FORCED", "."}};
  for (const auto& [name, macro, earlier] : headers)
    project_.Write(fs::path("last") / name, std::string("#define ") + macro + " 0");
  const std::string run = "belay run -Ifirst -iquote quotes -Isecond -Inot_yet -Ilast -include forced.h src/b.c";
  std::string expected = "00000000";
  // The cache trusts the time of a folder only once it is a few seconds old, and that path needs the test most.
  std::this_thread::sleep_for(std::chrono::milliseconds(3100));
  ASSERT_EQ(Shell(run), expected);
  for (const auto& [name, macro, earlier] : headers) {
    project_.Write(fs::path(earlier) / name, std::string("#define ") + macro + " 1");
    expected[expected.find('0')] = '1';
    EXPECT_EQ(Shell(run), expected) << name;
  }
  for (const char* optional : {"src/tuning.h", "second/wrapped.h"}) {
    project_.Write(optional, "");
    EXPECT_EQ(Shell(run), "11111111") << optional;
    fs::remove(project_.folder() / optional);
    EXPECT_EQ(Shell(run), "11111110") << optional;
  }
  EXPECT_EQ(
      Shell(run + " -v >/dev/null 2>&1; touch src/output.txt first/unrelated.h; " + run + " -v 2>&1 | grep -c -e -E"),
      "0\n");
}

TEST_F(Cache, ReusesNothingThatDependsOnWhatItCannotName) {
  project_.Write("b.c", "#define NAME \"new.h\"\nint main(void) {\n#if __has_include(NAME)\nreturn 1;\n#endif\n}");
  EXPECT_EQ(Shell("belay run b.c; echo -n $?; touch new.h; belay run b.c; echo -n $?"), "01");
  project_.Write("c.c", "extern int value;\nint main(void) { return value; }");
  EXPECT_EQ(Shell(R"(for value in 2 3; do echo "int value = $value;" > v.c; belay-cc -lib v.c -o libv.a
                       belay run c.c -L. -lv; echo -n $?; done)"),
            "23");
}

TEST_F(Cache, SurvivesBeingDeletedAfterEveryStepOfABuild) {
  WrapCompiler("", "rm -rf cache");
  EXPECT_EQ(Shell("BELAY_CLANG=$PWD/wrapper belay run a.asc"), "1");
}

TEST_F(Cache, LeavesNothingBehindWhenABuildIsInterrupted) {
  WrapCompiler("--as-needed", "echo $$ > child; kill -$SIGNAL $PPID; exec sleep 100");
  project_.Write("b.c", "int main(void) { return 0; }");
  fs::create_directories(project_.folder() / "tmp");
  for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}, {"HUP", 129}}) {
    for (const Command& command : {Command{"belay", "run", "b.c"}, Command{"belay-cc", "b.c"}}) {
      Command full = {std::string("SIGNAL=") + signal,
                      "BELAY_CACHE=cache",
                      "BELAY_CLANG=./wrapper",
                      "TMPDIR=tmp",
                      "env",
                      "--default-signal"};
      Append(full, command);
      EXPECT_EQ(project_.Run(full).status, status);
      EXPECT_EQ(Shell("ls -A tmp; ls cache | grep scratch; kill -0 $(cat child) 2>/dev/null && echo running"), "")
          << signal;
    }
  }
}

TEST_F(Cache, KeepsNothingOfAKilledCompile) {
  WrapCompiler("--as-needed", "[[ -e spare ]] || { truncate -s 100 \"${@: -1}\"; kill -KILL $PPID; }");
  const std::string settings = "mkdir -p tmp; export BELAY_CLANG=$PWD/wrapper TMPDIR=$PWD/tmp; ";
  EXPECT_EQ(Shell(settings + "belay run a.asc & wait $! 2>/dev/null; echo -n $?"), "137");
  ASSERT_FALSE(fs::is_empty(project_.folder() / "tmp"));
  const ScratchFolder in_use(project_.folder() / "tmp");
  EXPECT_EQ(Shell(settings + "touch spare; touch -d '2 days ago' tmp/*; belay run a.asc; ls tmp"),
            "1" + in_use.path().filename().string() + "\n");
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

TEST_F(Cache, NamesEachFolderThatItCannotUseAndMovesOn) {
  project_.Write("b.c", "int main(void) { return 0; }");
  const std::string settings = "unset XDG_CACHE_HOME; export HOME=/proc TMPDIR=$PWD; ";
  EXPECT_THAT(
      Shell(settings + "BELAY_CACHE=b.c/cache belay run b.c; ls belay-cache-*/*.program | wc -l"),
      testing::AllOf(testing::StartsWith("1\n"), HasSubstr("b.c/cache, which BELAY_CACHE gives: Not a directory"),
                     HasSubstr("/proc/.cache/belay, which HOME gives")));
  EXPECT_THAT(Shell(settings + "mkdir -m 777 cache; belay run b.c; echo $? $(stat -c %a cache) $(ls cache)"),
              testing::AllOf(testing::StartsWith("0 777\n"), HasSubstr("BELAY_CACHE gives: others can write to it")));
  EXPECT_THAT(Shell(settings + "chmod 777 belay-cache-*; BELAY_CACHE= belay run b.c; echo $?"),
              testing::AllOf(testing::StartsWith("1\n"), HasSubstr("TMPDIR gives: others can write to it"),
                             HasSubstr("set BELAY_CACHE")));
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
