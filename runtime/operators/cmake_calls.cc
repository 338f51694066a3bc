#include "runtime/operators/cmake_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <span>

#include "runtime/base/files.h"

namespace belay::operators {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

struct Word {
  std::string text;
  bool is_quoted = false;
};

/// Splits a file into words and brackets, without its comments.
std::vector<Word> SplitWords(std::string_view text) {
  std::vector<Word> words;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto take = [&](size_t length) {
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(taken.size());
    return std::string(taken);
  };
  while (!text.empty()) {
    if (kSpaces.find(text[0]) != std::string_view::npos) {
      take(1);
    } else if (text.starts_with("#[[")) {
      take(text.find("]]"));
      take(2);
    } else if (text[0] == '#') {
      take(text.find('\n'));
    } else if (text[0] == '(' || text[0] == ')') {
      words.push_back({take(1)});
    } else if (text[0] == '"') {
      take(1);
      Word& word = words.emplace_back(Word{.is_quoted = true});
      while (!text.empty() && text[0] != '"') word.text += take(text[0] == '\\' ? 2 : 1).back();
      take(1);
    } else {
      words.push_back({take(text.find_first_of(" \t\r\n()#"))});
    }
  }
  return words;
}

/// Empty if it depends on a variable that is not known.
using Truth = std::optional<bool>;

Truth Not(Truth a) { return a ? Truth(!*a) : a; }
Truth Or(Truth a, Truth b) { return a == true || b == true ? true : a && b ? Truth(false) : std::nullopt; }
Truth And(Truth a, Truth b) { return Not(Or(Not(a), Not(b))); }

class Reader {
 public:
  explicit Reader(const std::string& compute_unit) {
    if (!compute_unit.empty()) variables_["ASCEND_COMPUTE_UNIT"] = compute_unit;
  }

  void Read(const fs::path& file) {
    if (!fs::is_regular_file(file)) return;
    const std::vector<Word> words = SplitWords(ReadFile(file));
    branches_.clear();
    for (size_t at = 0; at + 1 < words.size(); ++at) {
      if (!IsBracket(words[at + 1], "(")) continue;
      std::string name = words[at].text;
      std::ranges::transform(name, name.begin(), tolower);
      const size_t close = CloseOf(words, at + 1);
      Take(name, std::span(words).subspan(at + 2, close - at - 2), file);
      at = close;
    }
  }

  std::vector<CMakeCall> calls;

 private:
  using Words = std::span<const Word>;

  /// One `if` that is still open.
  struct Branching {
    Truth is_running;
    Truth has_run;  ///< Whether this branch or an earlier one was taken.
  };

  static bool IsBracket(const Word& word, std::string_view bracket) { return !word.is_quoted && word.text == bracket; }

  static size_t CloseOf(Words words, size_t open) {
    size_t at = open;
    for (int depth = 0; at < words.size(); ++at) {
      depth += IsBracket(words[at], "(") ? 1 : IsBracket(words[at], ")") ? -1 : 0;
      if (depth == 0) break;
    }
    return at;
  }

  void Take(const std::string& name, Words words, const fs::path& file) {
    if (name == "if") branches_.push_back({.has_run = false});
    if (name == "if" || name == "elseif" || name == "else" || name == "endif") {
      if (branches_.empty()) return;
      const Truth holds = name == "else" ? true : Evaluate(words);
      Branching& branching = branches_.back();
      branching = {.is_running = And(holds, Not(branching.has_run)), .has_run = Or(holds, branching.has_run)};
      if (name == "endif") branches_.pop_back();
      return;
    }
    if (std::ranges::any_of(branches_, [](const Branching& each) { return each.is_running == false; })) return;
    CMakeCall& call = calls.emplace_back(CMakeCall{.name = name, .file = file});
    for (const Word& word : words) AppendItems(Expand(word.text), call.arguments);
    Assign(call);
  }

  static void AppendItems(const std::string& list, std::vector<std::string>& items) {
    for (const auto item : std::views::split(list, ';')) items.emplace_back(item.begin(), item.end());
  }

  void Assign(const CMakeCall& call) {
    const std::vector<std::string>& arguments = call.arguments;
    const auto list_from = [&](auto first) {
      return fmt::format("{}", fmt::join(first, std::ranges::find(arguments, "CACHE"), ";"));
    };
    if (call.name == "set" && arguments.size() > 1 && arguments[0] != "CACHE")
      variables_[arguments[0]] = list_from(arguments.begin() + 1);
    if (call.name == "list" && arguments.size() > 2 && arguments[0] == "APPEND" && arguments[1] != "CACHE")
      variables_[arguments[1]] += ";" + list_from(arguments.begin() + 2);
  }

  /// A variable that is not known stays as it is written.
  std::string Expand(std::string text) const {
    for (size_t at = 0; (at = text.find("${", at)) != std::string::npos;) {
      const size_t close = text.find('}', at);
      const auto known = variables_.find(text.substr(at + 2, close - at - 2));
      if (close == std::string::npos || known == variables_.end()) {
        at += 2;
      } else {
        text.replace(at, close + 1 - at, known->second);
        at += known->second.size();
      }
    }
    return text;
  }

  /// A bare word in a test names a variable, if it is in capitals or there is one of that name.
  std::optional<std::string> ValueOf(const Word& word) const {
    const std::string text = Expand(word.text);
    if (!word.is_quoted && variables_.contains(text)) return ValueOf({variables_.at(text), /*is_quoted=*/true});
    const bool is_unknown_name = !word.is_quoted && std::ranges::none_of(text, islower);
    if (is_unknown_name || text.find("${") != std::string::npos) return std::nullopt;
    return text;
  }

  Truth Evaluate(Words words) const {
    for (const std::string_view operation : {"OR", "AND"}) {
      for (size_t at = 0; at < words.size(); at = IsBracket(words[at], "(") ? CloseOf(words, at) + 1 : at + 1) {
        if (words[at].is_quoted || words[at].text != operation) continue;
        return (operation == "OR" ? Or : And)(Evaluate(words.first(at)), Evaluate(words.subspan(at + 1)));
      }
    }
    if (words.size() > 1 && words[0].text == "NOT") return Not(Evaluate(words.subspan(1)));
    if (words.size() > 1 && IsBracket(words[0], "(")) return Evaluate(words.subspan(1, words.size() - 2));
    if (words.size() != 3) return std::nullopt;
    const std::optional<std::string> left = ValueOf(words[0]);
    const std::optional<std::string> right = ValueOf(words[2]);
    if (!left || !right) return std::nullopt;
    if (words[1].text == "STREQUAL") return left == right;
    if (words[1].text != "IN_LIST" || !variables_.contains(words[2].text)) return std::nullopt;
    std::vector<std::string> items;
    AppendItems(*right, items);
    return std::ranges::count(items, *left) != 0;
  }

  std::map<std::string, std::string> variables_;
  std::vector<Branching> branches_;
};

}  // namespace

std::vector<std::string> CMakeCall::ValuesOf(std::string_view keyword) const {
  const auto is_keyword = [](const std::string& word) {
    return !word.empty() && std::ranges::all_of(word, [](char c) { return isupper(c) != 0 || c == '_'; }) &&
           word != "FALSE" && word != "TRUE";
  };
  const auto found = std::ranges::find(arguments, keyword);
  if (found == arguments.end()) return {};
  return {found + 1, std::find_if(found + 1, arguments.end(), is_keyword)};
}

std::vector<CMakeCall> ReadCMakeCalls(const fs::path& project, const std::string& compute_unit) {
  Reader reader(compute_unit);
  for (const char* lists : {"CMakeLists.txt", "op_host/CMakeLists.txt", "op_kernel/CMakeLists.txt"})
    reader.Read(project / lists);
  return std::move(reader.calls);
}

}  // namespace belay::operators
