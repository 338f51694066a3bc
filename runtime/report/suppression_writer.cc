#include "runtime/report/suppression_writer.h"

#include <fmt/core.h>
#include <sys/file.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>

#include "runtime/report/suppressions.h"

namespace belay::detail {

SuppressionWriter::SuppressionWriter(const std::filesystem::path& file) : file_(std::filesystem::absolute(file)) {
  Update(nullptr);
}

void SuppressionWriter::Add(const Finding& finding) const { Update(&finding); }

void SuppressionWriter::Update(const Finding* finding) const {
  const auto require = [&](bool has_worked) {
    if (!has_worked)
      throw SettingsError(
          fmt::format("cannot write the suppression file {}: {}", file_.string(), std::strerror(errno)));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> lock(std::fopen(file_.c_str(), "ae"), std::fclose);
  require(lock && flock(fileno(lock.get()), LOCK_EX) == 0);
  if (!std::filesystem::is_regular_file(file_))
    throw SettingsError(fmt::format("the suppression file {} is not a plain file", file_.string()));
  std::fstream stream(file_, std::ios::in | std::ios::out | std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(stream), {});
  const Suppressions known(file_.string(), text);

  const bool has_returns = text.find('\r') != std::string::npos;
  const std::string line_end = !has_returns ? "\n" : text.find('\n') == std::string::npos ? "\r" : "\r\n";
  std::string added;
  if (!known.version_offset()) added = Suppressions::Header() + line_end;
  if (finding != nullptr && !known.Match(*finding)) added += Suppressions::RuleFor(*finding) + line_end;
  if (added.empty()) return;
  if (!text.empty() && !text.ends_with(line_end.back())) added.insert(0, line_end);
  // Every rule of an older version means the same in the newest.
  if (const std::optional<size_t> offset = known.version_offset())
    stream.seekp(static_cast<std::streamoff>(*offset)).put(Suppressions::Header().back());
  require((stream.seekp(0, std::ios::end) << added).flush().good());
}

}  // namespace belay::detail
