// A package holds only the aclnn calls. It names each operator's folder, from which the host code and the kernel are
// built through the cache at the first call, just as `belay op` builds them.
#include "runtime/frontends/project/package.h"

#include <fmt/format.h>

#include <ranges>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/compiler/driver/options.h"
#include "runtime/frontends/op/write_aclnn.h"
#include "runtime/operators/project.h"
#include "runtime/operators/source_files.h"

namespace belay::frontends {
namespace {

using namespace operators;

std::vector<fs::path> FindProjects(const fs::path& path) {
  if (!fs::is_directory(path)) throw Error("no such folder: {}", path.string());
  if (fs::is_directory(path / "op_host")) return {fs::canonical(path)};
  std::vector<fs::path> projects;
  for (const fs::path& folder : fs::recursive_directory_iterator(path)) {
    if (folder.filename() == "op_kernel" && fs::is_directory(folder.parent_path() / "op_host"))
      projects.push_back(fs::canonical(folder.parent_path()));
  }
  if (projects.empty())
    throw Error("{} holds no operator, which is a folder with op_host and op_kernel", path.string());
  std::ranges::sort(projects);
  return projects;
}

/// The sources and the headers of an operator's hand-written aclnn layer.
std::vector<fs::path> FindLayer(const fs::path& project) {
  std::vector<fs::path> files;
  for (const fs::path& folder : {project / "op_api", project / "op_host/op_api", project / "op_host"}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (file.extension() != ".cpp" && file.extension() != ".h") continue;
      if (folder.filename() == "op_api" || IsOfAclnnLayer(file)) files.push_back(file);
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string Quoted(const std::string& text) { return fmt::format("R\"belay({})belay\"", text); }

/// The package is used from any folder, so the options' own folders must not be relative.
Command WithAbsoluteFolders(Command options) {
  for (size_t i = 0; i < options.size(); ++i) {
    if (i > 0 && (options[i - 1] == "-I" || options[i - 1] == "-isystem")) options[i] = fs::absolute(options[i]);
    if (options[i].starts_with("-I") && options[i] != "-I")
      options[i] = "-I" + fs::absolute(options[i].substr(2)).string();
  }
  return options;
}

class Package {
 public:
  explicit Package(const Command& options) : options_(WithAbsoluteFolders(options)) {
    fs::create_directory(generated_);
  }

  void Add(const fs::path& folder) {
    const Project project({.folder = folder, .compiler_options = options_, .on_compile = [&](const std::string& what) {
                             fmt::print(stderr, "belay: compiling {} of {}\n", what, folder.filename().string());
                           }});
    std::vector<fs::path> sources;
    std::string layer;
    for (const fs::path& file : FindLayer(folder)) {
      if (file.extension() == ".cpp") layer += ReadFile(sources.emplace_back(file));
      if (file.extension() == ".h" && file.filename().string().starts_with("aclnn_")) headers_.push_back(file);
    }
    const std::vector<Signature> signatures = project.Signatures();
    if (signatures.empty()) throw Error("the host code in {} defines no operator with OP_ADD", folder.string());
    for (const Signature& signature : signatures) {
      Register(signature.type, folder);
      // A layer either wraps the generated calls, under their inner names, or takes their place.
      const bool is_wrapped = layer.find("aclnnInner" + signature.type) != std::string::npos;
      if (!is_wrapped && layer.find(fmt::format("aclnn{}GetWorkspaceSize", signature.type)) != std::string::npos)
        continue;
      const fs::path source = WriteAclnnCalls(signature, generated_, is_wrapped ? "aclnnInner" : "aclnn");
      generated_sources_ += fmt::format("#include \"{}\"\n", source.filename().string());
      if (!is_wrapped) headers_.push_back(fs::path(source).replace_extension(".h"));
    }
    Command includes;
    for (const char* below : {"op_api", "op_host/op_api", "op_host", "."})
      includes.push_back("-I" + (folder / below).string());
    if (const std::optional<Repository> repository = Repository::Around(folder))
      Append(includes, repository->HostIncludes(folder));
    for (const fs::path& source : sources) Compile(source, includes);
  }

  /// Nothing in `out` changes unless the library links.
  void Write(const fs::path& out) {
    WriteFile(generated_ / "package.cc", generated_sources_);
    Compile(generated_ / "package.cc", {});
    Command link = Compiler();
    Append(link, objects_);
    Append(link, {"-shared", "-o", scratch_ / "library", "-Wl,--no-undefined,-soname,libcust_opapi.so", "-L",
                  belay_.library_folder, "-Xlinker", "-rpath", "-Xlinker", belay_.library_folder, "-lbelay_aclnn",
                  "-lbelay_tiling", "-lbelay_runtime"});
    if (Run(link) != 0)
      throw Error(
          "the package does not link; add the operators whose calls it lacks, since Belay has few built-in ones");

    for (const char* below : {"op_api/lib", "op_api/include", "bin"}) fs::create_directories(out / below);
    ReplaceFile(out / "op_api/lib/libcust_opapi.so", ReadFile(scratch_ / "library"));
    for (const fs::path& header : headers_) UpdateFile(out / "op_api/include" / header.filename(), ReadFile(header));
    const auto prepend = [](std::string_view variable, const fs::path& folder) {
      return fmt::format("export {0}={1}\"${{{0}:+:${0}}}\"\n", variable, QuoteForShell(fs::canonical(folder)));
    };
    UpdateFile(out / "bin/set_env.bash",
               prepend("ASCEND_CUSTOM_OPP_PATH", out) + prepend("LD_LIBRARY_PATH", out / "op_api/lib"));
    fmt::print("Packaged {}\nTo use the package: source {}\n", fmt::join(std::views::keys(folders_), ", "),
               QuoteForShell(out / "bin/set_env.bash"));
  }

 private:
  void Register(const std::string& type, const fs::path& folder) {
    if (const auto [known, is_new] = folders_.try_emplace(type, folder); !is_new)
      throw Error("both {} and {} define {}", known->second.string(), folder.string(), type);
    Command options;
    std::ranges::transform(options_, std::back_inserter(options), Quoted);
    generated_sources_ +=
        fmt::format("static const bool has_{0} = belay::detail::RegisterProject(\"{0}\", {1}, {{{2}}});\n", type,
                    Quoted(folder), fmt::join(options, ", "));
  }

  Command Compiler() const {
    Command command = {belay_.FindCompiler(), "--driver-mode=g++"};
    Append(command, belay_.shared_flags);
    return command;
  }

  void Compile(const fs::path& source, const Command& includes) {
    Command command = Compiler();
    Append(command, {"-std=gnu++17", "-fPIC", "-g1", "-w", "-Wno-c++11-narrowing", "-I", generated_});
    Append(command, includes);
    Append(command, compiler::ParseOptions(options_).preprocessor_flags);
    for (const compiler::Layer& layer : belay_.layers) {
      if (layer.name != "runtime" && layer.name != "tiling" && layer.name != "aclnn") continue;
      for (const fs::path& folder : layer.include_folders) Append(command, {"-isystem", folder});
    }
    Append(command, {"-c", source, "-o", objects_.emplace_back(scratch_ / fmt::format("{}.o", objects_.size()))});
    RunChecked(command);
  }

  const compiler::Installation& belay_ = compiler::Installation::Get();
  const Command options_;
  const ScratchFolder scratch_;
  const fs::path generated_ = scratch_ / "generated";
  std::string generated_sources_ = "#include \"belay/aclnn/generated_calls.h\"\n";
  /// By the operator's type.
  std::map<std::string, fs::path> folders_;
  std::vector<fs::path> headers_;
  Command objects_;
};

}  // namespace

void WritePackage(const fs::path& out, const Command& words) {
  Command options;
  std::set<fs::path> projects;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with('-') || (i > 0 && compiler::TakesSeparateValue(words[i - 1]))) {
      options.push_back(words[i]);
    } else {
      std::ranges::copy(FindProjects(words[i]), std::inserter(projects, projects.end()));
    }
  }
  if (projects.empty()) throw Error("name the operators' folders; see belay package --help");
  Package package(options);
  for (const fs::path& project : projects) package.Add(project);
  package.Write(out);
}

}  // namespace belay::frontends
