#include "runtime/compiler/rewrite/host_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/compiler/rewrite/device_functions.h"

namespace belay::compiler {
namespace {

/// One member of a file, a namespace or a class, as token indices.
struct Declaration {
  enum class Kind : uint8_t { kHostFunction, kDeviceFunction, kScope, kOther };

  Kind kind = Kind::kOther;
  size_t first, end;
  size_t name;
  size_t brace = 0;                    ///< Where a scope's members start.
  bool is_out_of_hosts_reach = false;  ///< A function that host code can neither call nor launch.
};

bool IsClassKey(const Token& token) { return token == "class" || token == "struct" || token == "union"; }

Declaration ReadFunction(const TokenList& tokens, size_t first, const DeviceFunction& declarator) {
  Declaration function = {.kind = Declaration::Kind::kHostFunction, .first = first, .name = declarator.name};
  const size_t body = FindBody(tokens, declarator.parameters);
  function.end = tokens.Skip(body);
  while (tokens[function.end] == "catch") function.end = tokens.Skip(tokens.Skip(function.end + 1));
  bool host_may_name_it = false;
  for (size_t at = first; at < body; ++at) {
    host_may_name_it |=
        tokens[at] == "__host__" || tokens[at] == "host" || tokens[at] == "__global__" || tokens[at] == "constexpr";
    // Device code may call a constexpr function that has no mark.
    const bool is_marker = tokens[at] != "__host__" && SkipFunctionMarker(tokens, at) != at;
    if (is_marker || tokens[at] == "constexpr") function.kind = Declaration::Kind::kDeviceFunction;
  }
  function.is_out_of_hosts_reach = function.kind == Declaration::Kind::kDeviceFunction && !host_may_name_it;
  return function;
}

Declaration ReadDeclaration(const TokenList& tokens, size_t first, size_t limit) {
  const bool is_label = tokens[first + 1] == ":" &&
                        (tokens[first] == "public" || tokens[first] == "protected" || tokens[first] == "private");
  if (is_label) return {.first = first, .end = first + 2, .name = first};
  if (const std::optional<DeviceFunction> declarator = FindDeclarator(tokens, first))
    return ReadFunction(tokens, first, *declarator);

  Declaration other = {.first = first, .name = first};
  bool is_class = false, is_namespace = false, has_name = false;
  size_t at = first;
  while (at < limit && tokens[at] != ";" && tokens[at] != "{" && tokens[at] != "=") {
    is_class = is_class || (IsClassKey(tokens[at]) && tokens[at - 1] != "enum");
    is_namespace = is_namespace || tokens[at] == "namespace";
    has_name = has_name || tokens[at] == ":";
    const size_t next = std::max(SkipAttribute(tokens, at), tokens[at] == "<" ? tokens.SkipAngles(at) : 0);
    if (next == at && !has_name && tokens[at].is_identifier() && tokens[at] != "final") other.name = at;
    at = std::max(next, tokens.Skip(at));
  }
  const bool is_block = tokens[at] == "{" && (is_namespace || tokens[at - 1].kind == TokenKind::kLiteral);
  if (is_block || (tokens[at] == "{" && is_class)) {
    other.kind = Declaration::Kind::kScope;
    other.brace = at;
  }
  while (!is_block && at < limit && tokens[at] != ";") at = tokens.Skip(at);
  other.end = tokens.Skip(at);
  return other;
}

/// What pairs a declaration with its like in the other text: its file, line and name, and how many came before it with
/// the same, since one macro may give several.
using Place = std::tuple<std::string_view, uint32_t, std::string_view, size_t>;

std::vector<std::pair<Place, Declaration>> ListMembers(const TokenList& tokens, size_t first, size_t end) {
  std::vector<std::pair<Place, Declaration>> members;
  std::map<Place, size_t> counts;
  while (first < end) {
    Declaration member = ReadDeclaration(tokens, first, end);
    first = member.end = std::min(member.end, end);
    Place place = {tokens.SectionOf(member.name).quoted_name, tokens[member.name].line, tokens[member.name].text, 0};
    const size_t earlier = counts[place]++;
    std::get<size_t>(place) = earlier;
    members.emplace_back(place, member);
  }
  return members;
}

std::string Marker(const Section& section, uint32_t line) {
  return fmt::format("\n# {} {}{}\n", line, section.quoted_name, section.is_system ? " 3" : "");
}

class Joiner {
 public:
  Joiner(std::string_view device, std::string_view host) : device_(device), host_(host) {
    for (const Section& section : device_.sections()) device_files_.insert(section.quoted_name);
  }

  std::string Join() && {
    JoinScopes(0, device_.size(), 0, host_.size());
    return std::move(text_.append(device_.text().substr(copied_)));
  }

 private:
  void JoinScopes(size_t device_first, size_t device_end, size_t host_first, size_t host_end) {
    const auto of_device = ListMembers(device_, device_first, device_end);
    const auto of_host = ListMembers(host_, host_first, host_end);
    const std::map<Place, Declaration> in_device(of_device.begin(), of_device.end());
    const std::map<Place, Declaration> in_host(of_host.begin(), of_host.end());
    // What only the device has, by name. The host may have another form of it, from the other branch of an #if.
    std::multimap<std::string_view, Declaration> alternatives;
    for (const auto& [place, member] : of_device) {
      if (!in_host.contains(place) && !device_.SectionOf(member.name).is_system)
        alternatives.emplace(device_[member.name].text, member);
    }

    std::map<size_t, Change> changes;
    // Additions go as late as they can, so that the headers which they need are there by then.
    std::string additions;
    for (const auto& [place, member] : of_host) {
      const Section& section = host_.SectionOf(member.name);
      const auto like = in_device.find(place);
      if (section.is_system) {
        if (!device_files_.contains(section.quoted_name)) additions += Quote(member);
      } else if (like != in_device.end()) {
        changes[like->second.first] = {.before = std::exchange(additions, {}), .device = like->second, .host = member};
      } else if (IsToBeAdded(member, alternatives, changes)) {
        additions += QuoteHostParts(member);
      }
    }
    for (const auto& [first, change] : changes) Apply(change);
    if (!additions.empty()) Replace(device_end, device_end, additions);
  }

  struct Change {
    std::string before;
    Declaration device;
    std::optional<Declaration> host;  ///< None removes the device's.
  };

  /// For a declaration that only the host has. A host function displaces the device's forms of itself.
  bool IsToBeAdded(const Declaration& member, const std::multimap<std::string_view, Declaration>& alternatives,
                   std::map<size_t, Change>& changes) const {
    const std::string_view name = host_[member.name].text;
    // Its condition may be about constants, and those are the device's.
    if (name == "static_assert") return false;
    const auto [first, end] = alternatives.equal_range(name);
    const auto is_host_function = [](const Declaration& each) { return each.kind == Declaration::Kind::kHostFunction; };
    if (first == end) return true;
    if (!is_host_function(member) ||
        !std::all_of(first, end, [&](const auto& each) { return is_host_function(each.second); }))
      return false;
    for (auto each = first; each != end; ++each) changes[each->second.first] = {.device = each->second};
    return true;
  }

  void Apply(const Change& change) {
    const Declaration& device = change.device;
    if (!change.before.empty()) Replace(device.first, device.first, change.before);
    if (!change.host) return Replace(device.first, device.end, "");
    const Declaration& host = *change.host;
    if (host.kind != device.kind || HaveSameTokens(device, host)) return;
    if (device.kind == Declaration::Kind::kHostFunction) Replace(device.first, device.end, Quote(host));
    if (device.kind == Declaration::Kind::kScope)
      JoinScopes(device.brace + 1, device_[device.brace].partner, host.brace + 1, host_[host.brace].partner);
  }

  bool HaveSameTokens(const Declaration& device, const Declaration& host) const {
    if (device.end - device.first != host.end - host.first) return false;
    for (size_t i = 0; i < device.end - device.first; ++i) {
      if (device_[device.first + i].text != host_[host.first + i].text) return false;
    }
    return true;
  }

  /// The vendor's pass for the host does not compile device functions, and so one that only that pass sees may be
  /// written for another chip.
  std::string QuoteHostParts(const Declaration& member) const {
    if (member.is_out_of_hosts_reach) return "";
    if (member.kind != Declaration::Kind::kScope) return Quote(member);
    const size_t close = host_[member.brace].partner;
    std::string text = Quote({.first = member.first, .end = member.brace + 1});
    for (const auto& [place, inner] : ListMembers(host_, member.brace + 1, close)) text += QuoteHostParts(inner);
    return text + Quote({.first = close, .end = member.end});
  }

  /// The host's text of a declaration. Its markers enter and leave no file, so they fit anywhere. From a file that only
  /// the host includes, it takes along the pragmas around the declaration.
  std::string Quote(const Declaration& member) const {
    const Token &first = host_[member.first], &last = host_[member.end - 1];
    std::string text;
    for (uint32_t index = first.section; index <= last.section; ++index) {
      const Section& section = host_.sections()[index];
      const bool is_hosts = !device_files_.contains(section.quoted_name);
      const char *begin = section.text.begin(), *end = section.text.end();
      uint32_t line = section.first_line;
      if (const Token& before = host_[member.first - 1]; index == first.section && !is_hosts) {
        begin = first.text.begin(), line = first.line;
      } else if (index == first.section && before.section == index && member.first != 0) {
        begin = before.text.end(), line = before.line;
      }
      if (index == last.section && (!is_hosts || host_[member.end].section == index)) end = last.text.end();
      text.append(Marker(section, line)).append(begin, end);
    }
    return text;
  }

  /// Puts `text` in the place of the device's tokens [first, end). Calls must come in the order of their tokens.
  void Replace(size_t first, size_t end, const std::string& text) {
    text_.append(device_.text().substr(copied_, device_.OffsetOf(first) - copied_)).append(text);
    copied_ = device_.OffsetOf(first);
    if (first == device_.size()) return;
    const size_t resumed = end == first ? first : end - 1;
    if (end != first) copied_ = device_.OffsetOf(resumed) + device_[resumed].text.size();
    text_ += Marker(device_.SectionOf(resumed), device_[resumed].line);
  }

  const TokenList device_, host_;
  std::set<std::string_view> device_files_;
  std::string text_;
  size_t copied_ = 0;  ///< How much of the device's text `text_` has dealt with.
};

}  // namespace

bool NamesDeviceMacro(std::string_view text) {
  constexpr std::string_view kPrefixes[] = {"__NPU_ARCH__", "__NPU_DEVICE__", "__NPU_HOST__", "__CCE_AICORE__",
                                            "__DAV_"};
  return std::ranges::any_of(kPrefixes,
                             [&](std::string_view name) { return text.find(name) != std::string_view::npos; });
}

std::set<std::string> ListUserFiles(std::string_view preprocessed) {
  std::set<std::string> files;
  for (size_t at = 0; at != std::string_view::npos; at = preprocessed.find("\n# ", at + 1)) {
    const std::string_view line = preprocessed.substr(at, preprocessed.find('\n', at + 1) - at);
    const TokenList marker(line);
    const Section& section = marker.sections().back();
    if (marker.sections().size() > 1 && !section.is_system && !section.quoted_name.starts_with("\"<"))
      files.insert(section.FileName());
  }
  return files;
}

std::string JoinHostView(std::string_view device, std::string_view host) { return Joiner(device, host).Join(); }

}  // namespace belay::compiler
