#include "runtime/operators/host_library.h"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/log.h"
#include "runtime/compiler/cache/cached_build.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/operators/first_header.h"
#include "runtime/operators/host_compile.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// The options that make a header's compile give a precompiled one, with the templates that it uses instantiated.
const Command kPrecompile = {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp", "-xc++-header"};

/// The sources of a large operator mostly start with one header, and spend nine tenths of their time on it and on the
/// templates that it uses.
class SharedHeader {
 public:
  /// Precompiling takes as long as one source, and the others then take a quarter.
  static constexpr size_t kFewestSources = 3;

  explicit SharedHeader(fs::path header) : header_(std::move(header)) {}

  /// The object of a source, or none if that must be compiled by itself. Any thread may call this.
  std::optional<CachedFile> Compile(const Command& clang, const fs::path& prelude, const Command& options,
                                    const fs::path& source, const std::function<void()>& announce) {
    const auto after = [&](const fs::path& header) { return Joined(Joined(clang, {"-include-pch", header}), options); };
    std::call_once(once_, [&] {
      const fs::path including = StoreInCache(fmt::format("#include \"{}\"\n", header_.string()), ".h");
      precompiled_ = TryCompileForHost(Joined(after(prelude), kPrecompile), including, announce);
    });
    if (fs::file_size(precompiled_.path) == 0) return std::nullopt;
    CachedFile object = TryCompileForHost(after(precompiled_.path), source, announce);
    if (fs::file_size(object.path) == 0) return std::nullopt;
    object.files.insert(object.files.end(), precompiled_.files.begin(), precompiled_.files.end());
    return object;
  }

  size_t sources = 0;

 private:
  const fs::path header_;
  std::once_flag once_;
  CachedFile precompiled_;
};

/// The headers by which repositories declare parts of the vendor's closed host libraries, and Belay's stand-in for
/// each.
constexpr std::pair<std::string_view, std::string_view> kStandIns[] = {
    {"op_cache_tiling.h", "matmul_tiling"},        {"tbe_tiling_api.h", "convolution_tiling"},
    {"runtime_kb_api.h", "tuning_bank"},           {"tuning_tiling_registry.h", "tuning_classes"},
    {"tuning_bank_key_registry.h", "tuning_keys"}, {"mc2_hcom_topo_info.h", "group_topology"}};

/// Sources that may define what a header declares: a stand-in, or else those beside it or in the same place under
/// `src`.
std::vector<fs::path> SourcesOf(const fs::path& header) {
  for (const auto& [name, stand_in] : kStandIns) {
    if (header.filename() != name) continue;
    return {StoreInCache(fmt::format("#include \"{}\"\n#include \"belay/tiling/op/stand_ins/{}.inc\"\n",
                                     fs::canonical(header).string(), stand_in),
                         ".cpp")};
  }
  fs::path under_src;
  for (const fs::path& part : header)
    under_src /= part == "include" || part == "inc" || part == "pkg_inc" ? "src" : part;
  std::vector<fs::path> sources;
  for (fs::path candidate : {header, under_src}) {
    const bool is_kernel = candidate.string().find("/op_kernel/") != std::string::npos;
    if (!is_kernel && fs::is_regular_file(candidate.replace_extension(".cpp")))
      sources.push_back(fs::canonical(candidate));
  }
  return sources;
}

/// What is precompiled for all host code. Nearly every source includes these headers, and a small one would spend most
/// of its time on them.
std::string PreludeFor(const HostCode& code) {
  std::string text = "#include \"belay/tiling/op/standard_headers.h\"\n#include \"belay/tiling/op/op_def.h\"\n";
  if (!code.checks_integers) return text;
  // Clang's integer checks are pointed at the tiling library, since their own runtime need not be installed.
  const auto redirect = [&](std::string_view check, std::string_view hook) {
    text += fmt::format("__asm__(\".weakref __ubsan_handle_{}, belay_tiling_hook_{}\");\n", check, hook);
  };
  for (const char* check : {"implicit_conversion", "mul_overflow", "add_overflow"}) redirect(check, check);
  for (const char* check : {"sub_overflow", "negate_overflow", "divrem_overflow"}) redirect(check, "other_overflow");
  return text;
}

class HostBuild {
 public:
  /// Libraries with different `tag`s are different files, which a process loads separately.
  explicit HostBuild(const HostCode& code, std::string tag = "alone") : code_(code), tag_(std::move(tag)) {
    const fs::path prelude = StoreInCache(PreludeFor(code), ".h");
    if (code.checks_integers)
      clang_.emplace_back("-fsanitize=implicit-integer-truncation,signed-integer-overflow,unsigned-integer-overflow");
    Append(clang_, Installation::Get().shared_flags);
    const CachedFile precompiled = CompileForHost(clang_, Joined(HostOptions(), kPrecompile), prelude, [] {});
    prelude_ = precompiled.path;
    for (const fs::path file : precompiled.files) {
      if (!file.has_extension()) standard_headers_.insert(file.filename());
    }
  }

  /// Adds the sources of the headers that are read until nothing is undefined.
  fs::path Run() {
    CompileAll(code_.sources, code_.own_options, own_objects_);
    for (;;) {
      if (fs::path library = Link(OnFailure::kKeepEmptyFile); fs::file_size(library) != 0) return library;
      std::set<fs::path> more;
      for (const std::string& header : std::exchange(headers_, {})) {
        if (header.starts_with("/usr/")) continue;
        for (const fs::path& source : SourcesOf(header)) {
          if (!compiled_.contains(fs::canonical(source))) more.insert(source);
        }
      }
      if (more.empty())
        std::ranges::copy_if(code_.dependency_sources, std::inserter(more, more.end()),
                             [&](const fs::path& source) { return !compiled_.contains(fs::canonical(source)); });
      if (more.empty()) return Link(OnFailure::kThrow);
      CompileAll({more.begin(), more.end()}, {}, shared_objects_);
    }
  }

 private:
  enum class OnFailure : uint8_t { kKeepEmptyFile, kThrow };

  void CompileAll(const std::vector<fs::path>& sources, const Command& options, Command& objects) {
    std::vector<CachedFile> results(sources.size());
    std::map<fs::path, SharedHeader> first_headers;
    std::vector<SharedHeader*> header_of_source(sources.size());
    for (size_t i = 0; i < sources.size(); ++i) {
      if (const std::optional<fs::path> header = FirstHeaderOf(sources[i], standard_headers_)) {
        header_of_source[i] = &first_headers.try_emplace(*header, *header).first->second;
        ++header_of_source[i]->sources;
      }
    }
    Command command = HostOptions();
    for (const Command& more : {options, code_.shared_options, Command{"-xc++"}}) Append(command, more);
    const auto announce = [&] {
      std::call_once(announced_, [&] {
        if (code_.on_compile) code_.on_compile("host code");
      });
    };
    // A header that the options force in would come before the first one.
    const bool may_share = std::ranges::none_of(command, [](const std::string& option) {
      return option.starts_with("-include") || option.starts_with("-imacros");
    });
    const auto compile = [&](const fs::path& source, SharedHeader* header) {
      if (may_share && header != nullptr && header->sources >= SharedHeader::kFewestSources) {
        if (std::optional<CachedFile> object = header->Compile(clang_, prelude_, command, source, announce))
          return *std::move(object);
      }
      return CompileForHost(Joined(clang_, {"-include-pch", prelude_}), command, source, announce);
    };
    ForEachInParallel(sources.size(), [&](size_t i) {
      try {
        results[i] = compile(sources[i], header_of_source[i]);
      } catch (const ToolFailed&) {
        // Repositories keep such files that their own builds no longer compile.
        if (!sources[i].stem().string().ends_with("_proto")) throw;
        Log(LogLevel::kWarning, "going on without {}; --shape and --type can stand in for it",
            sources[i].filename().string());
      }
    });
    for (size_t i = 0; i < sources.size(); ++i) {
      compiled_.insert(fs::canonical(sources[i]));
      if (!results[i].path.empty()) objects.push_back(results[i].path);
      headers_.insert(results[i].files.begin(), results[i].files.end());
    }
  }

  /// The objects of shared sources count only if they are needed.
  fs::path Link(OnFailure on_failure) const {
    const bool is_last_try = on_failure == OnFailure::kThrow;
    const Installation& belay = Installation::Get();
    Command command = {belay.FindCompiler(), "--driver-mode=g++", "-shared", "-Wl,-Bsymbolic",
                       "-Wl,-soname,belay-host-" + tag_};
    Append(command, Joined({"-Wl,--no-undefined"}, belay.shared_flags));
    const std::string lld = belay.FindTool("ld.lld", "");
    Append(command, own_objects_);
    if (!lld.empty()) Append(command, {"--ld-path=" + lld, "-Wl,--start-lib"});
    Append(command, shared_objects_);
    if (!lld.empty()) command.emplace_back("-Wl,--end-lib");
    Append(command, {"-L", belay.library_folder, "-lbelay_tiling", "-lbelay_runtime"});
    const auto link = [&](const fs::path& output) {
      Append(command, {"-o", output});
      if (belay::Run(command, {.errors = is_last_try ? "" : "/dev/null"}) != 0) {
        if (is_last_try) throw Error("the host code does not link; add the sources that it lacks with --source");
        WriteFile(output, "");
      }
      return Dependencies();
    };
    return BuildThroughCache(HashClangRequest(command)
                                 .AddIdentity(belay.library_folder / "libbelay_tiling.so")
                                 .Add(is_last_try ? "last try" : ""),
                             link)
        .path;
  }

  const HostCode& code_;
  const std::string tag_;
  Command clang_ = {Installation::Get().FindCompiler(), "--driver-mode=g++", "-Wno-everything"};
  fs::path prelude_;                        ///< Precompiled.
  std::set<std::string> standard_headers_;  ///< Those in the prelude.
  Command own_objects_, shared_objects_;
  std::set<fs::path> compiled_;
  std::set<std::string> headers_;
  std::once_flag announced_;
};

/// A library registers its operators only when it is first loaded. Its name stands for its contents, so the registry is
/// kept under that name.
detail::Registry& Load(const fs::path& library, const fs::path& dependencies = {}) {
  static std::mutex mutex;
  static auto& registries = *new std::map<fs::path, detail::Registry*>;
  const std::lock_guard lock(mutex);
  if (const auto known = registries.find(library); known != registries.end()) return *known->second;
  detail::Registry& registry = detail::MakeRegistry();
  const detail::RegistryScope scope(&registry);
  for (const fs::path& each : {library, dependencies}) {
    if (!each.empty() && dlopen(each.c_str(), RTLD_NOW) == nullptr)
      throw Error("cannot load the host code: {}", dlerror());
  }
  registries.emplace(library, &registry);
  return registry;
}

bool LacksTiling(detail::Registry& registry) {
  const detail::RegistryScope scope(&registry);
  return std::ranges::any_of(detail::DefinedOperators(), [](const char* type) {
    detail::FindDefinition(type);  // The definition may name the function.
    return detail::HostFunctionsOf(type).tiling == nullptr;
  });
}

}  // namespace

detail::Registry& LoadHostCode(const HostCode& code) {
  detail::Registry* registry = nullptr;
  RetryIfEntriesVanish([&] {
    const fs::path own = HostBuild(code).Run();
    registry = &Load(own);
    if (code.dependency_sources.empty() || !LacksTiling(*registry)) return;
    // The two libraries fill one registry, so this pair of them must be loaded afresh and under names of its own.
    const HostCode others = {.sources = code.dependency_sources,
                             .shared_options = code.shared_options,
                             .on_compile = code.on_compile,
                             .checks_integers = code.checks_integers};
    const fs::path dependencies = HostBuild(others, own.filename()).Run();
    registry = &Load(HostBuild(code, dependencies.filename()).Run(), dependencies);
  });
  return *registry;
}

}  // namespace belay::operators
