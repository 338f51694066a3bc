#include "runtime/compiler/rewrite/editor.h"

#include <algorithm>
#include <tuple>

namespace belay::compiler {

void Editor::InsertBefore(size_t token, std::string text) {
  edits_.push_back({token, Position::kBefore, std::move(text)});
}

void Editor::InsertAfter(size_t token, std::string text) {
  edits_.push_back({token, Position::kAfter, std::move(text)});
}

void Editor::Replace(size_t token, std::string text) {
  const std::string_view old = tokens_[token].text;
  text.resize(std::max(text.size(), old.size()), ' ');
  text.append(std::ranges::count(old, '\n'), '\n');
  edits_.push_back({token, Position::kInPlace, std::move(text)});
}

void Editor::Erase(size_t first, size_t end) {
  for (size_t token = first; token < end; ++token) Replace(token, "");
}

std::string Editor::Apply() {
  const auto order = [](const Edit& edit) { return std::tuple(edit.token, edit.position); };
  edits_.sort([&](const Edit& a, const Edit& b) { return order(a) < order(b); });
  const std::string_view text = tokens_.text();
  std::string result;
  result.reserve(text.size() + text.size() / 8);
  size_t copied = 0;
  for (auto next = edits_.begin(); next != edits_.end();) {
    const Edit& edit = *next++;
    if (edit.position == Position::kInPlace && next != edits_.end() && order(*next) == order(edit)) continue;
    const size_t begin = tokens_.OffsetOf(edit.token);
    const size_t end = begin + tokens_[edit.token].text.size();
    result += text.substr(copied, (edit.position == Position::kAfter ? end : begin) - copied);
    result += edit.text;
    copied = edit.position == Position::kBefore ? begin : end;
  }
  return result += text.substr(copied);
}

void Editor::Refuse(size_t token, std::string_view message) const {
  Error error("{}", message);
  error.place = fmt::format("{}:{}", tokens_.SectionOf(token).FileName(), tokens_[token].line);
  throw std::move(error);
}

}  // namespace belay::compiler
