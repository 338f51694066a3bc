// Belay as others consume it: installed and then moved, or from its build tree.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Installed : public testing::Test {
 protected:
  void SetUp() override {
    Output({"cmake", "--install", BuildFolder(), "--prefix", project_.folder() / "first"});
    fs::rename(project_.folder() / "first", prefix_);
    fs::copy(SourceFolder() / "docs/examples/add.asc", project_.folder());
  }

  std::string Output(const std::vector<std::string>& command) const {
    const CommandResult result = project_.Run(command);
    EXPECT_EQ(result.status, 0) << result;
    return result.output;
  }

  /// Configures and builds the project after `eval "$(belay env)"`.
  CommandResult Build(const std::string& cmake_lists, const std::string& option = "-DUNUSED=1") const {
    project_.Write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\n" + cmake_lists);
    return project_.Run({"bash", "-c", R"sh(eval "$("$0" env)" && cmake -S . -B out "$1" && cmake --build out)sh",
                         prefix_ / "bin/belay", option});
  }

  Project project_;
  const fs::path prefix_ = project_.folder() / "moved prefix";
};

TEST_F(Installed, RunsAKernelWithNoTraceOfTheCheckoutOrTheBuildFolder) {
  const CommandResult result = project_.Run({prefix_ / "bin/belay", "run", "-v", "add.asc"});
  EXPECT_THAT(result.output, HasSubstr("65536 of 65536 sums are right"));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(prefix_)) {
    if (entry.is_symlink()) {
      EXPECT_THAT(fs::canonical(entry).string(), testing::StartsWith(fs::canonical(prefix_)));
    } else if (entry.path().extension() == ".cmake" || entry.path().extension() == ".json" ||
               entry.path().extension() == ".h") {
      EXPECT_THAT(ReadFile(entry),
                  AllOf(Not(HasSubstr(SourceFolder().string() + "/")), Not(HasSubstr(BuildFolder().string() + "/"))))
          << entry;
    }
  }
  EXPECT_THAT(Output({"ldd", prefix_ / "lib/libbelay_basic_api.so"}),
              HasSubstr((prefix_ / "lib/libbelay_runtime.so.1").string()));
}

TEST_F(Installed, BuildsAVendorStyleProjectInEveryRunModeAndRebuildsItAfterAnEdit) {
  project_.Write("kernel.cpp",
                 "#include \"value.h\"\n__global__ __vector__ void kernel(__gm__ int* out) { *out = kValue; }\nvoid "
                 "Launch(int* out) { kernel<<<1>>>(out); }");
  project_.Write("main.cpp",
                 "#include <cstdio>\n#include \"acl/acl.h\"\nvoid Launch(int*);\nint main() { int* out; "
                 "aclrtMalloc((void**)&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);"
                 "Launch(out); std::printf(\"%d\", *out); }");
  const std::string lists = R"(find_package(ASC REQUIRED)
      project(outside LANGUAGES ASC CXX)
      add_executable(add add.asc)
      target_compile_options(add PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201>)
      target_link_libraries(add PRIVATE tiling_api register platform ascendalog m dl)
      set_source_files_properties(kernel.cpp PROPERTIES LANGUAGE ASC)
      add_library(kernels STATIC kernel.cpp)
      add_executable(host main.cpp)
      target_link_libraries(host PRIVATE kernels))";
  for (const auto& [mode, value] : {std::pair{"npu", "1"}, {"cpu", "2"}, {"sim", "3"}}) {
    project_.Write("value.h", std::string("constexpr int kValue = ") + value + ";");
    const CommandResult result = Build(lists, std::string("-DCMAKE_ASC_RUN_MODE=") + mode);
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_EQ(Output({"out/host"}), value);
  }
  EXPECT_THAT(Output({"out/add"}), HasSubstr("65536 of 65536"));
}

TEST_F(Installed, RefusesAnIncompatibleVersionAndAnUnknownLayer) {
  EXPECT_THAT(Build("project(p NONE)\nfind_package(Belay 1.0 REQUIRED COMPONENTS runtime)").errors,
              HasSubstr("compatible"));
  EXPECT_THAT(Build("project(p NONE)\nfind_package(Belay REQUIRED COMPONENTS graph)").errors,
              HasSubstr("no layer 'graph'"));
}

struct LayerCase {
  std::string name;
  std::string file;  ///< In released/. It uses the layer's library, and exits with 0.

  std::string hidden_header;
};

class InstalledLayer : public Installed, public testing::WithParamInterface<LayerCase> {};

TEST_P(InstalledLayer, RunsItsFrozenSampleAloneUnderItsOwnVersion) {
  const auto& [name, file, hidden_header] = GetParam();
  std::string macro = "BELAY_" + name + "_VERSION_MAJOR";
  std::ranges::transform(macro, macro.begin(), [](char c) { return std::toupper(c); });
  project_.Write(file, "#include <belay/" + name + "/version.h>\n#if !defined(" + macro + ") || " + macro +
                           " != EXPECTED_MAJOR || __has_include(<" + hidden_header + ">)\n#error\n#endif\n" +
                           ReadFile(SourceFolder() / "tests/package/released" / file));
  const std::string add_source =
      file.ends_with(".cpp") ? "target_sources(app PRIVATE " + file + ")" : "belay_add_kernels(app " + file + ")";
  const auto lists = [&](const std::string& version) {
    return "project(p CXX)\nfind_package(Belay " + version + " REQUIRED COMPONENTS " + name +
           ")\nadd_executable(app)\n" + add_source + "\ntarget_link_libraries(app PRIVATE Belay::" + name +
           ")\nstring(REGEX MATCH ^[0-9]+ major ${Belay_" + name +
           "_VERSION})\n"
           "target_compile_definitions(app PRIVATE EXPECTED_MAJOR=${major})";
  };
  const CommandResult result = Build(lists("0.1"));
  ASSERT_EQ(result.status, 0) << result;
  Output({"out/app"});
  EXPECT_THAT(Output({"readelf", "-d", "out/app"}), HasSubstr("[libbelay_" + name + ".so.1]"));
  EXPECT_NE(Build(lists("7")).status, 0);
}

const LayerCase kLayers[] = {
    {"runtime", "runtime.cpp", "kernel_operator.h"}, {"basic_api", "basic_api.asc", "belay/adv_api/all.h"},
    {"adv_api", "adv_api.asc", "c_api/asc_simd.h"},  {"c_api", "c_api.c", "belay/basic_api/all.h"},
    {"tiling", "tiling.cpp", "acl/acl.h"},
};

INSTANTIATE_TEST_SUITE_P(, InstalledLayer, testing::ValuesIn(kLayers),
                         [](const auto& each) { return each.param.name; });

TEST(Archives, EachRunsTheExampleWhereverItIsUnpacked) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "no Debian package declares the sanitizers' library";
  const Project project;
  fs::copy(SourceFolder() / "docs/examples/add.asc", project.folder());
  const CommandResult result = project.Run({"bash", "-ec", R"(cpack --config "$0" -B . >&2
      dpkg-deb --field belay_*.deb Depends
      dpkg-deb --extract belay_*.deb deb && deb/usr/bin/belay run add.asc
      tar xf belay-*.tar.gz && belay-*/bin/belay check add.asc)",
                                            BuildFolder() / "CPackConfig.cmake"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.output,
              AllOf(HasSubstr("clang-"), HasSubstr("libhwy"), HasSubstr("libsleef"), Not(HasSubstr("belay")),
                    testing::EndsWith("65536 of 65536 sums are right\n65536 of 65536 sums are right\n")));
}

TEST(BuildTree, IsAPackageToo) {
  const Project project;
  project.Write("CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\nfind_package(Belay REQUIRED COMPONENTS "
                "basic_api)\nadd_executable(app)\n"
                "belay_add_kernels(app \"${EXAMPLE}\")\ntarget_link_libraries(app PRIVATE Belay::basic_api)");
  const CommandResult result = project.Run(
      {"bash", "-c", R"(cmake -S . -B out "-DCMAKE_PREFIX_PATH=$0" "-DEXAMPLE=$1" && cmake --build out && out/app)",
       BuildFolder(), SourceFolder() / "docs/examples/add.asc"});
  EXPECT_THAT(result.output, HasSubstr("65536 of 65536")) << result;
}

}  // namespace
}  // namespace belay::test
