#include "runtime/frontends/project/new_project.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "belay/tiling_data/tensor_codes.h"
#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/frontends/project/project_templates.h"
#include "runtime/operators/signature.h"

namespace belay::frontends {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

std::string Lower(std::string text) {
  std::ranges::transform(text, text.begin(), tolower);
  return text;
}

std::string RequireIdentifier(const std::string& name) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 || !std::ranges::all_of(name, is_allowed))
    throw Error("'{}' is no name; use letters, digits and _, and start with a letter", name);
  return name;
}

/// my_scale gives MyScale.
std::string TypeNamed(const std::string& name) {
  std::string type;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '_') type += i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return type;
}

Words FamiliesOf(const std::string& soc) {
  const Words all = {"ascend910b", "ascend910_93", "ascend950"};
  if (soc.empty()) return all;
  const auto family = std::ranges::find_if(all, [&](const std::string& each) { return Lower(soc).starts_with(each); });
  if (family == all.end()) throw Error("Belay has no part '{}'; its families are {}", soc, fmt::join(all, ", "));
  return {*family};
}

/// A member that may be one text or a list of them.
Words ListOf(const Json& parameter, const char* member) {
  const Json& value = parameter.at(member);
  return value.is_array() ? value.get<Words>() : Words{value.get<std::string>()};
}

std::string EnumeratorOfType(const std::string& given) {
  static const std::map<std::string, std::string> kSynonyms = {{"float", "float32"}, {"fp32", "float32"},
                                                               {"fp16", "float16"},  {"half", "float16"},
                                                               {"bf16", "bfloat16"}, {"double", "float64"}};
  const std::string name = kSynonyms.contains(Lower(given)) ? kSynonyms.at(Lower(given)) : Lower(given);
  for (const detail::ElementType& type : detail::kElementTypes) {
    if (name == type.name) return fmt::format("ge::{}", type.enumerator);
  }
  throw Error("there is no type '{}'", given);
}

std::string EnumeratorOfFormat(const std::string& given) {
  for (const detail::TensorFormat& format : detail::kTensorFormats) {
    if (Lower(given) == Lower(format.name)) return fmt::format("ge::FORMAT_{}", format.name);
  }
  throw Error("there is no format '{}'", given);
}

std::string OptionOf(const Json& parameter) {
  std::string option = parameter.value("param_type", "required");
  std::ranges::transform(option, option.begin(), toupper);
  if (option != "REQUIRED" && option != "OPTIONAL" && option != "DYNAMIC")
    throw Error("param_type is '{}', and must be required, optional or dynamic", Lower(option));
  return option;
}

std::string DefineTensor(std::string_view role, const Json& parameter) {
  Words types = ListOf(parameter, "type"),
        formats = parameter.contains("format") ? ListOf(parameter, "format") : Words{"ND"};
  if (formats.size() == 1) formats.resize(types.size(), std::string(formats[0]));
  const std::string name = RequireIdentifier(parameter.at("name"));
  if (types.empty() || formats.size() != types.size()) throw Error("{} needs one format for each of its types", name);
  std::ranges::transform(types, types.begin(), EnumeratorOfType);
  std::ranges::transform(formats, formats.begin(), EnumeratorOfFormat);
  return fmt::format("    {}(\"{}\")\n        .ParamType({})\n        .DataType({{{}}})\n        .Format({{{}}});\n",
                     role, name, OptionOf(parameter), fmt::join(types, ", "), fmt::join(formats, ", "));
}

std::string DefineAttribute(const Json& attribute) {
  static const std::map<std::string, std::string> kSetters = {{"bool", "Bool"},
                                                              {"int", "Int"},
                                                              {"float", "Float"},
                                                              {"string", "String"},
                                                              {"str", "String"},
                                                              {"listbool", "ListBool"},
                                                              {"listint", "ListInt"},
                                                              {"listfloat", "ListFloat"},
                                                              {"listlistint", "ListListInt"}};
  std::string type = Lower(attribute.at("type"));
  std::erase(type, '_');
  if (!kSetters.contains(type)) throw Error("there is no type of attribute {}", attribute.at("type").dump());
  std::string value;
  if (const Json given = attribute.value("default_value", Json());
      !given.is_null() && OptionOf(attribute) == "OPTIONAL") {
    // People write a number's default both as a number and as a text.
    const bool is_text = kSetters.at(type) == "String";
    value = is_text || !given.is_string() ? given.dump() : given == "" ? "" : Json::parse(Lower(given)).dump();
    if (!is_text) std::ranges::replace(value, '[', '{');
    if (!is_text) std::ranges::replace(value, ']', '}');
  }
  return fmt::format("    Attr(\"{}\").AttrType({}).{}({});\n", RequireIdentifier(attribute.at("name")),
                     OptionOf(attribute), kSetters.at(type), value);
}

using Files = std::map<fs::path, std::string>;

void AddOperator(const Json& definition, const Words& families, bool is_example, Files& files) {
  const std::string type = RequireIdentifier(definition.at("op")), name = operators::SnakeCase(type);
  std::string members, parameters;
  Words inputs;
  for (const Json& each : definition.value("input_desc", Json::array())) {
    members += DefineTensor("Input", each);
    parameters += fmt::format("GM_ADDR {}, ", inputs.emplace_back(each.at("name")));
  }
  for (const Json& each : definition.value("output_desc", Json::array())) {
    members += DefineTensor("Output", each);
    const std::string output = each.at("name");
    parameters += fmt::format("GM_ADDR {}{}, ", output, std::ranges::count(inputs, output) != 0 ? "_ref" : "");
  }
  for (const Json& each : definition.value("attr", Json::array())) members += DefineAttribute(each);
  const auto fill = [&](std::string_view text) {
    return fmt::format(fmt::runtime(text), fmt::arg("type", type), fmt::arg("name", name), fmt::arg("members", members),
                       fmt::arg("parameters", parameters), fmt::arg("body", is_example ? kExampleBody : kEmptyBody),
                       fmt::arg("configs", fmt::format("{}", fmt::join(families, "\").AddConfig(\""))));
  };
  files["op_host/" + name + ".cpp"] = fill(kHostCode);
  files["op_kernel/" + name + ".cpp"] = fill(kKernel);
  files["op_kernel/" + name + "_tiling.h"] = fill(kTilingHeader);
}

Json DefinitionsOf(const NewProject& request) {
  if (request.definition.empty()) {
    if (request.name.empty()) throw Error("name the operator, as in: belay new MyScale");
    const Json types = Json::array({"float16", "float32"});
    return Json::array({{{"op", TypeNamed(RequireIdentifier(request.name))},
                         {"input_desc", Json::array({{{"name", "x"}, {"type", types}}})},
                         {"output_desc", Json::array({{{"name", "y"}, {"type", types}}})}}});
  }
  const Json file = Json::parse(ReadFile(request.definition));
  Json chosen = Json::array();
  for (const Json& each : file.is_array() ? file : Json::array({file})) {
    if (request.name.empty() || each.at("op") == request.name) chosen.push_back(each);
  }
  if (chosen.empty()) throw Error("{} defines no operator {}", request.definition, request.name);
  return chosen;
}

}  // namespace

void WriteProject(const NewProject& request) {
  const Words families = FamiliesOf(request.soc);
  Files files = {{"CMakeLists.txt", std::string(kCMakeLists)},
                 {"CMakePresets.json", fmt::format(kPresets, fmt::join(families, ";"))},
                 {"build.sh", std::string(kBuildScript)},
                 {"op_host/CMakeLists.txt", std::string(kHostCMakeLists)},
                 {"op_kernel/CMakeLists.txt", std::string(kKernelCMakeLists)}};
  fs::path folder = request.folder;
  try {
    for (const Json& definition : DefinitionsOf(request)) {
      AddOperator(definition, families, request.definition.empty(), files);
      if (folder.empty()) folder = operators::SnakeCase(definition.at("op").get<std::string>());
    }
  } catch (const Json::exception& error) {
    throw Error("{} is no definition of operators: {}", request.definition, error.what());
  }
  for (const auto& [name, text] : files) {
    if (fs::exists(fs::symlink_status(folder / name))) throw Error("{} exists already", (folder / name).string());
  }
  for (const auto& [name, text] : files) {
    fs::create_directories((folder / name).parent_path());
    WriteFile(folder / name, text);
  }
  fs::permissions(folder / "build.sh", fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
  fmt::print("Wrote {}. Next: belay op {} {}\n", folder.string(), folder.string(),
             request.definition.empty() ? "--input x=float16:8,1000 --check" : "--list");
}

}  // namespace belay::frontends
