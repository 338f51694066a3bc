// Operators as a library, in this process.
#include <gmock/gmock.h>

#include <fstream>

#include "runtime/operators/operator.h"
#include "tests/support/checking.h"
#include "tests/support/project.h"

namespace belay::operators {
namespace {

namespace fs = std::filesystem;
using detail::Attribute;
using detail::FindingKind;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

template <typename T>
TensorView View(std::vector<T>& values, ge::DataType type = ge::DT_FLOAT) {
  return {.type = type, .shape = {std::ssize(values)}, .data = values.data()};
}

/// The read calls that this process has made.
int64_t CountReads() {
  std::ifstream counters("/proc/self/io");
  std::string name;
  int64_t count = -1;
  while (counters >> name >> count && name != "syscr:") continue;
  return count;
}

class OperatorLibrary : public testing::Test {
 protected:
  /// A copy of one of the projects here, which the test may edit.
  fs::path Copy(const std::string& name, const fs::path& place) const {
    const fs::path copy = project_.folder() / place;
    fs::create_directories(copy);
    fs::copy(test::SourceFolder() / "tests/runtime/operators/projects" / name, copy, fs::copy_options::recursive);
    return copy;
  }

  static void Edit(const fs::path& file, const std::string& from, const std::string& to) {
    std::string text = ReadFile(file);
    ASSERT_NE(text.find(from), std::string::npos) << from;
    WriteFile(file, text.replace(text.find(from), from.size(), to));
  }

  ProjectOptions Options(const fs::path& folder) {
    return {.folder = folder, .compiler_options = {"-O0"}, .on_compile = [this](const std::string& what) {
              compiled_.push_back(what);
            }};
  }

  /// What select keeps of 5, 1 and 3 with the limit 2.
  static std::vector<int32_t> RunSelect(const Operator& op) {
    std::vector<int32_t> x = {5, 1, 3}, y(3), count(2), total = {40};
    std::vector<int64_t> limit = {2};
    const TensorView total_view = View(total, ge::DT_INT32);
    PreparedCall call = op.Prepare(
        {.inputs = {{"x", {View(x, ge::DT_INT32)}}, {"limit", {View(limit, ge::DT_INT64)}}, {"total", {total_view}}}},
        {{"y", {View(y, ge::DT_INT32)}}, {"count", {View(count, ge::DT_INT32)}}, {"total", {total_view}}});
    EXPECT_TRUE(call.Run(Reporting::kToProcess).has_completed);
    y.resize(call.OutputShapes()[0][0]);
    EXPECT_EQ(total[0], 40 + std::ssize(y));
    return y;
  }

  test::Project project_;
  std::vector<std::string> compiled_;
};

// Sources that start with one header share it precompiled, which must change nothing.
TEST_F(OperatorLibrary, SeesWhatEachSourceMakesOfAHeaderThatTheyShare) {
  const fs::path folder = Copy("select", "select"), host = folder / "op_host";
  WriteFile(host / "shared.h", R"(/* A guarded header. */
#ifndef SHARED_H
#define SHARED_H
#include <cstdlib>
#ifndef FACTOR
#define FACTOR 2
#endif
template <typename T> int Scaled(T value) { return FACTOR * value; }
static int Total(int more) { return std::atoi(std::getenv("SHARED_TOTAL")) + more; }
static int Add(int more) { return setenv("SHARED_TOTAL", std::to_string(Total(more)).c_str(), 1); }
#endif
)");
  for (const std::string number : {"1", "10", "100"}) {
    WriteFile(
        host / ("part" + number + ".cpp"),
        "// A part.\n#include <string>\n#include \"shared.h\"\nstatic int added = Add(Scaled(" + number + "));\n");
  }
  WriteFile(host / "own_factor.cpp", "#define FACTOR 1000\n#include \"shared.h\"\nstatic int added = Add(FACTOR);\n");
  const auto total_after_loading = [&] {
    setenv("SHARED_TOTAL", "0", 1);
    const Operator op(Options(folder));
    return std::string(std::getenv("SHARED_TOTAL"));
  };
  EXPECT_EQ(total_after_loading(), "1222");
  Edit(host / "shared.h", "FACTOR 2", "FACTOR 3");
  EXPECT_EQ(total_after_loading(), "1333");
  Edit(host / "part10.cpp", "Scaled(10)", "Scaled(20)");
  EXPECT_EQ(total_after_loading(), "1363");
}

TEST_F(OperatorLibrary, InfersRunsAndReturnsFindingsAsValues) {
  const Operator op(Options(test::SourceFolder() / "tests/runtime/operators/projects/sum_list"));
  std::vector<float> first = {1, 2, 3}, second = {10, 20, 30}, y(3);
  Arguments arguments = {.inputs = {{"x", {View(first), View(second)}}},
                         .attributes = {{"weights", Attribute(std::vector<float>{2, 3})}}};
  const std::vector<InferredOutput> inferred = op.Infer(arguments);
  ASSERT_EQ(inferred.size(), 1);
  EXPECT_EQ(inferred[0].name, "y");
  EXPECT_EQ(inferred[0].type, ge::DT_FLOAT);
  EXPECT_THAT(inferred[0].shape, testing::Optional(ElementsAre(3)));

  test::WithoutChecker([&] {
    const RunResult clean = op.Prepare(arguments, {{"y", {View(y)}}}).Run(Reporting::kCheckAndCollect);
    EXPECT_TRUE(clean.has_completed);
    EXPECT_THAT(clean.findings, IsEmpty());
    EXPECT_THAT(y, ElementsAre(32, 64, 96));

    // For this length the operator takes a branch that overruns its output.
    std::vector<float> x(705), untouched(705, 7);
    const Arguments faulty = {.inputs = {{"x", {View(x)}}},
                              .attributes = {{"weights", Attribute(std::vector<float>{1})}}};
    testing::internal::CaptureStderr();
    const RunResult result = op.Prepare(faulty, {{"y", {View(untouched)}}}).Run(Reporting::kCheckAndCollect);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_FALSE(result.has_completed);
    EXPECT_THAT(untouched, testing::Each(7));
    ASSERT_THAT(result.findings, Contains(Field(&detail::Finding::kind, FindingKind::kOutOfBounds)));
    EXPECT_THAT(result.findings[0].FrameOf(result.findings[0].site).file, testing::EndsWith("sum_list.cpp"));
  });

  const auto refusal = [&](const Arguments& wrong, const char* cause) {
    EXPECT_THAT([&] { op.Prepare(wrong, {{"y", {View(y)}}}); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refusal({.inputs = arguments.inputs}, "needs the attribute weights");
  refusal({.inputs = arguments.inputs, .attributes = {{"weights", Attribute(1.0F)}}},
          "has the type list of float, not float");
  refusal({.inputs = {{"w", {View(y)}}}}, "has no tensor 'w' here; it takes x (dynamic), bias (optional)");
  refusal({.inputs = {{"bias", {View(y), View(y)}}}}, "bias of SumList takes one tensor, and got 2");
  EXPECT_THAT([&] { op.Prepare(arguments, {}); }, ThrowsMessage<Error>(HasSubstr("needs the tensor y")));
}

TEST_F(OperatorLibrary, CollectsWhatStopsAKernelWithoutTheChecker) {
  const fs::path folder = Copy("partial_copy", "partial_copy");
  Edit(folder / "op_kernel/partial_copy.cpp", "DataCopy(tile, in", "DataCopy(tile[1], in");
  const Operator op(Options(folder));
  std::vector<uint16_t> x(16), y(16);
  PreparedCall call =
      op.Prepare({.inputs = {{"x", {View(x, ge::DT_FLOAT16)}}}, .attributes = {{"count", Attribute(int64_t{16})}}},
                 {{"y", {View(y, ge::DT_FLOAT16)}}});
  test::WithoutChecker([&] {
    const RunResult result = call.Run(Reporting::kCollect);
    EXPECT_FALSE(result.has_completed);
    EXPECT_THAT(result.findings, ElementsAre(Field(&detail::Finding::kind, FindingKind::kMisaligned)));
  });
}

TEST_F(OperatorLibrary, RepeatsACallWithoutFilesAndLoadsAnEditedOperatorAgain) {
  const fs::path folder = Copy("select", "select");
  const fs::path host = folder / "op_host/select.cpp";
  const std::string original = ReadFile(host);
  const Operator before(Options(folder));
  EXPECT_THAT(RunSelect(before), ElementsAre(5, 3));

  Edit(host, "GetData<int64_t>()", "GetData<int64_t>() + 2");
  Edit(folder / "op_kernel/select.cpp", "-value : value", "-value : 10 * value");
  const Operator after(Options(folder));
  EXPECT_THAT(RunSelect(after), ElementsAre(50));
  WriteFile(host, original);
  EXPECT_THAT(RunSelect(Operator(Options(folder))), ElementsAre(50, 30));

  fs::remove_all(folder);
  test::WithoutChecker([&] {
    const int64_t first = CountReads(), second = CountReads();
    ASSERT_GT(second, first);
    EXPECT_THAT(RunSelect(before), ElementsAre(5, 3));
    EXPECT_THAT(RunSelect(after), ElementsAre(50));
    EXPECT_EQ(CountReads() - second, second - first);
  });
}

TEST_F(OperatorLibrary, CompilesNothingAgainBecauseAnotherOperatorIsLoadedOrAdded) {
  project_.Write("common/inc/unused.h", "");
  const fs::path select = Copy("select", "math/select");
  EXPECT_THAT(RunSelect(Operator(Options(select))), ElementsAre(5, 3));
  EXPECT_THAT(compiled_, ElementsAre("host code", HasSubstr("select.cpp for tiling key")));

  // This one registers tiling classes, which a kernel's source would repeat if it could see them.
  const Operator other(Options(Copy("sum_list", "math/sum_list")));
  ASSERT_THAT(other.signature().tiling_classes, testing::Not(IsEmpty()));
  compiled_.clear();
  EXPECT_THAT(RunSelect(Operator(Options(select))), ElementsAre(5, 3));
  EXPECT_THAT(compiled_, IsEmpty());
}

TEST_F(OperatorLibrary, RunsOperatorsForTwoChipsSideBySide) {
  ProjectOptions options = Options(test::SourceFolder() / "tests/runtime/operators/projects/select");
  const Operator usual(options);
  options.part = detail::FindPart("Ascend950PR_9589");
  const Operator newer(options);
  EXPECT_EQ(newer.signature().family, "ascend950");
  EXPECT_THAT(RunSelect(newer), ElementsAre(5, 3));
  EXPECT_THAT(RunSelect(usual), ElementsAre(5, 3));
}

TEST_F(OperatorLibrary, ShowsHostCodeOnlyTheValuesThatItHasDeclared) {
  project_.Write("op_host/peek.cpp", R"(#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  uint64_t visible = 0;
  for (int i = 0; i < 3; ++i) visible = 10 * visible + (context->GetInputTensor(i)->GetData<float>() ? 2 : 1);
  context->SetTilingKey(visible);
  return context->SetBlockDim(1);
}
struct Peek : ops::OpDef {
  explicit Peek(const char* name) : OpDef(name) {
    Input("hidden");
    Input("defined").ValueDepend(ops::REQUIRED);
    Input("registered");
  }
};
OP_ADD(Peek);
IMPL_OP_OPTILING(Peek).Tiling(Tile).TilingInputsDataDependency({2});)");
  const Operator op(Options(project_.folder()));
  std::vector<float> x(1);
  const PreparedCall call =
      op.Prepare({.inputs = {{"hidden", {View(x)}}, {"defined", {View(x)}}, {"registered", {View(x)}}}}, {});
  EXPECT_EQ(call.tiling().value().key, 122);
}

}  // namespace
}  // namespace belay::operators
