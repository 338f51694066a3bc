// `belay op` builds an operator as the repository around it does.
#include <regex>

#include "tests/support/op_command.h"

namespace belay::test {
namespace {

using testing::HasSubstr;
using Repository = OpCommandTest;

TEST_F(Repository, FindsWhatARepositorySharesAndBuildsHostCodeThatOnlyGccTakes) {
  CopyProject("scaled_add", "math/scaled_add");
  project_.Write("common/inc/shared/count.h", "int Count(int length);");
  project_.Write("common/src/shared/count.cpp",
                 "int Count(int length) { int zeros[length] = {0}; return length + zeros[0]; }");
  project_.Write("math/scaled_add/op_host/more.cpp",
                 "#include <cstdio>\n#include \"shared/count.h\"\nint shown = printf(\"%d \", Count(3));");

  project_.Write("common/inc/kernel/own.h", "");
  project_.Write("math/other/op_kernel/other.h", "#include \"own.h\"");
  const std::string kernel = "math/scaled_add/op_kernel/scaled_add.cpp";
  project_.Write("common/inc/op_kernel/staged.h", "");
  project_.Write("math/scaled_add/op_kernel/a/b/c/deep.h", "#include \"../../../../inc/staged.h\"");
  project_.Write(kernel, "#include \"../other/other.h\"\n#include \"a/b/c/deep.h\"\n" + Read(kernel));
  EXPECT_THAT(Op("math/scaled_add --input x=float32:1 --input y=float32:1 -O0"),
              Prints(testing::StartsWith("3 ScaledAdd")));

  project_.Write("math/scaled_add/op_host/stale_proto.cpp", "int stale = Gone();");
  const CommandResult result = Op("math/scaled_add --input x=float32:1 --input y=float32:1 -O0");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.errors, HasSubstr("going on without stale_proto.cpp"));
}

TEST_F(Repository, NamesASharedHeaderByItsOwnPathInAFinding) {
  CopyProject("scaled_add", "math/scaled_add");
  project_.Write("common/inc/unused.h", "");
  project_.Write("math/other/op_kernel/other.h", "__aicore__ inline void Overrun(GM_ADDR x) { x[4096] = 1; }");
  const std::string kernel = "math/scaled_add/op_kernel/scaled_add.cpp";
  const std::string source = std::regex_replace(Read(kernel), std::regex("GET_TILING_DATA"), "Overrun(x); $&");
  project_.Write(kernel, "#include \"kernel_operator.h\"\n#include \"../other/other.h\"\n" + source);
  EXPECT_THAT(Op("math/scaled_add --input x=float32:1 --input y=float32:1 -O0 --check"),
              FailsWith("math/other/op_kernel/other.h:1: error"));
}

TEST_F(Repository, TakesAnyFormatWhereItsListOfBinariesSaysSo) {
  CopyProject("scaled_add", "scaled");
  const auto run = [&](const std::string& input) {
    return Op("scaled --input x=float32:1,1,1,1,16 --input y=float32:1,1,1,1,16 -O0 --format " + input + "=NC1HWC0");
  };
  const std::string list = "scaled/op_host/config/ascend910b/scaled_add_binary.json";
  project_.Write(list, R"({"op_list": [{"inputs": [{"name": "x", "format_match_mode": "FormatAgnostic"}, null,
                                                    [{"name": "y", "format_match_mode": "FormatDefault"}]]}]})");
  EXPECT_THAT(run("x"), Prints(HasSubstr("ScaledAdd")));
  EXPECT_THAT(run("y"), FailsWith("does not take"));
  project_.Write(list, "{");
  EXPECT_THAT(run("x"), FailsWith("cannot read the list of binaries"));
}

TEST_F(Repository, TakesTilingFromTheProjectsThatItsCMakeFileDependsOn) {
  CopyProject("scaled_add", "math/scaled_add");
  project_.Write("common/inc/unused.h", "");
  const std::string host = "math/scaled_add/op_host/scaled_add.cpp", code = Read(host);
  project_.Write(host, std::regex_replace(code, std::regex("SetTiling\\([^)]*\\)"), "SetTiling(nullptr)"));
  project_.Write("math/scaled_add/op_host/CMakeLists.txt", "add(# DEPENDENCIES broken\n DEPENDENCIES middle)");
  project_.Write("math/broken/op_host/broken.cpp", "#error");
  project_.Write("math/middle/op_host/CMakeLists.txt", "add(DEPENDENCIES scaled_add utils)");
  project_.Write("other/utils/op_host/tiling.cpp", R"(#include "register/op_impl_registry.h"
IMPL_OP_OPTILING(ScaledAdd).Tiling([](gert::TilingContext*) { return puts("shared tiling"), ge::GRAPH_FAILED; });)");
  EXPECT_THAT(Op("math/scaled_add --input x=float32:1 --input y=float32:1").output, HasSubstr("shared tiling"));
}

TEST_F(Repository, LinksTheTilingTemplatesThatADependencyRegistersForTheOperator) {
  CopyProject("scaled_add", "math/scaled_add");
  project_.Write("common/inc/unused.h", "");
  project_.Write("math/scaled_add/CMakeLists.txt", "add(DEPENDENCIES shared)");
  const std::string macro =
      "#include <cstdio>\n#define REGISTER_TILING_TEMPLATE(op) static int done = puts(#op \" has a template\")\n";
  project_.Write("math/shared/op_host/mine.cpp", macro + "REGISTER_TILING_TEMPLATE(ScaledAdd);");
  project_.Write("math/shared/op_host/other.cpp", macro + "REGISTER_TILING_TEMPLATE(Other);");
  EXPECT_THAT(Op("math/scaled_add --list"), Prints(testing::StartsWith("ScaledAdd has a template\nScaledAdd on")));
}

TEST_F(Repository, TakesAutoSyncAndDefinesFromItsTableOfCompileOptions) {
  CopyProject("partial_copy", "math/partial_copy");
  const std::string kernel = "math/partial_copy/op_kernel/partial_copy.cpp";
  project_.Write(kernel, "#if FROM_TABLE != 7 || !FOR_ALL\n#error no define from the table\n#endif\n" + Read(kernel));
  project_.Write("cmake/func.cmake", "function(add_opc_config)\n  list(APPEND flags \"-DFOR_ALL\")\nendfunction()");
  const std::string table = "scripts/kernel/binary_config/ascendc_config.json";
  const auto write_table = [&](const std::string& auto_sync) {
    project_.Write(table, R"([{"name": "Other", "auto_sync": false},
      {"name": "PartialCopy", "compute_units": ["ascend950"], "auto_sync": false},
      {"name": "PartialCopy", "compute_units": ["ascend910b"], "compile_options": {"ascend910b": ["-DFROM_TABLE=7"]},
       "auto_sync": )" + auto_sync +
                              "}]");
  };
  const std::string line = "math/partial_copy --check --input x=float16:16 --attr count=16";
  write_table("true");
  EXPECT_THAT(Op(line), Prints(HasSubstr("auto-sync on\n")));

  write_table(R"({"ascend910b": false})");
  const CommandResult result = Op(line);
  EXPECT_THAT(result, FailsWith("[pipe-race]"));
  EXPECT_THAT(result.output, testing::ContainsRegex("auto-sync off by .*ascendc_config.json"));
  EXPECT_THAT(Op(line + " --cce-auto-sync=on"), Prints(HasSubstr("auto-sync on\n")));

  write_table("");
  EXPECT_THAT(Op(line), FailsWith("cannot read the compile options in"));
}

TEST_F(Repository, FindsOpbaseBesideItAndPrefersBelaysOwnLogging) {
  CopyProject("scaled_add", "ops/math/scaled_add");
  project_.Write("ops/common/inc/unused.h", "");
  project_.Write("opbase/pkg_inc/op_common/atvoss/answer.h", "constexpr int kAnswer = 42;");
  project_.Write("opbase/include/op_common/log/log.h", "#error this header collides with Belay's");
  const std::string kernel = "ops/math/scaled_add/op_kernel/scaled_add.cpp";
  project_.Write(kernel, "#include \"atvoss/answer.h\"\nstatic_assert(kAnswer == 42);\n" + Read(kernel));
  EXPECT_THAT(Op("ops/math/scaled_add --input x=float32:1 --input y=float32:1 -O0"), Prints(HasSubstr("1 block")));
}

}  // namespace
}  // namespace belay::test
