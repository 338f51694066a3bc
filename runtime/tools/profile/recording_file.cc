#include "runtime/tools/profile/recording_file.h"

#include <zstd.h>

#include <nlohmann/json.hpp>

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::detail::profile {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kSignature = "belay recording ";
/// No chunk of a tape comes near this, and neither does the description of a launch of a million blocks.
constexpr size_t kLargestFrame = size_t{64} << 20;

class FrameWriter {
 public:
  explicit FrameWriter(UnnamedFile& file) : file_(file) {
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void Write(std::span<const std::byte> bytes) {
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    frame.resize(ZSTD_compress2(context_.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
    file_.Append(frame);
  }

 private:
  UnnamedFile& file_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), &ZSTD_freeCCtx};
};

/// Takes one frame from the start of `rest`.
std::string ReadFrame(std::string_view& rest) {
  const size_t packed = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
  const unsigned long long size = ZSTD_getFrameContentSize(rest.data(), rest.size());
  if (ZSTD_isError(packed) != 0 || size > kLargestFrame) throw Error("it is damaged or cut short");
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, rest.data(), packed) != size) throw Error("it is damaged");
  rest.remove_prefix(packed);
  return bytes;
}

Recording Parse(std::string_view rest) {
  if (!rest.starts_with(kSignature)) throw Error("it is no recording; belay profile --record writes those");
  const std::string_view version =
      rest.substr(kSignature.size(), std::min<size_t>(rest.find('\n') - kSignature.size(), 9));
  if (version != std::to_string(kRecordingVersion))
    throw Error("it has the version {}, and this Belay reads {}; record the launch again", version, kRecordingVersion);
  rest.remove_prefix(std::min(rest.size(), kSignature.size() + version.size() + 1));

  const Json launch = Json::parse(ReadFrame(rest));
  const Part* part = FindPart(launch.at("part").get<std::string>());
  if (part == nullptr) throw Error("it is of the part {}, which this Belay does not know", launch["part"].dump());
  Recording recording = {.kernel = launch.at("kernel"),
                         .part = part,
                         .ratio = {launch.at("cube_cores"), launch.at("vector_cores")},
                         .blocks = launch.at("blocks"),
                         .store = TapeStore(std::filesystem::temp_directory_path(), size_t{1} << 30),
                         .channels = launch.at("channels"),
                         .signals_cross_blocks = launch.at("signals_cross_blocks"),
                         .kind = launch.at("kind"),
                         .has_untraced_threads = launch.at("has_untraced_threads")};
  for (const size_t chunks : launch.at("chunks")) {
    Tape& tape = recording.tapes.emplace_back();
    while (tape.size() < chunks) {
      const std::string chunk = ReadFrame(rest);
      tape.push_back(recording.store.Put(std::as_bytes(std::span(chunk))));
    }
  }
  return recording;
}

}  // namespace

void SaveRecording(const Recording& recording, const std::filesystem::path& folder, const std::string& name) {
  Json launch = {{"kernel", recording.kernel},
                 {"part", recording.part->name},
                 {"cube_cores", recording.ratio.cube},
                 {"vector_cores", recording.ratio.vector},
                 {"blocks", recording.blocks},
                 {"channels", recording.channels},
                 {"signals_cross_blocks", recording.signals_cross_blocks},
                 {"kind", recording.kind},
                 {"has_untraced_threads", recording.has_untraced_threads}};
  for (const Tape& tape : recording.tapes) launch["chunks"].push_back(tape.size());
  UnnamedFile file(folder);
  file.Append(fmt::format("{}{}\n", kSignature, kRecordingVersion));
  FrameWriter frames(file);
  const std::string description = launch.dump();
  frames.Write(std::as_bytes(std::span(description)));
  std::vector<std::byte> buffer;
  for (const Tape& tape : recording.tapes) {
    for (const TapeStore::Chunk& chunk : tape) frames.Write(recording.store.Get(chunk, buffer));
  }
  file.SaveAs(name);
}

Recording LoadRecording(const std::filesystem::path& file) {
  const std::string bytes = ReadFile(file);
  try {
    return Parse(bytes);
  } catch (const std::exception& error) {
    throw Error("cannot read the recording {}: {}", file.string(), error.what());
  }
}

}  // namespace belay::detail::profile
