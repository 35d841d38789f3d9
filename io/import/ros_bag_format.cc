// A ROS 2 bag: one file, or the folder that `ros2 bag record` makes, with any of its compressions.
#include <zstd.h>

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/archive.h"
#include "io/import/bag_file.h"
#include "io/import/device_roles.h"
#include "io/import/import_format.h"
#include "io/trace/mcap/mcap_records.h"

namespace afield {
namespace {

struct BagPart {
  std::string path;
  std::unique_ptr<BagFile> file;
  std::vector<const BagTopic*> wanted{};
};

using Bag = std::vector<BagPart>;  // In order of time.

// For --compression-mode message. One that cannot be unpacked is left for the decoder to refuse.
class MessageUnpacker {
 public:
  RosMessage Unpacked(RosMessage message) {
    if (!message.cdr.starts_with("\x28\xB5\x2F\xFD")) return message;
    if (!context_) context_.reset(ZSTD_createDCtx());
    if (!context_) throw std::bad_alloc();
    bytes_.resize(kLargestRosMessage);
    const size_t size = ZSTD_decompressDCtx(context_.get(), bytes_.data(), bytes_.size(),
                                            message.cdr.data(), message.cdr.size());
    if (ZSTD_isError(size) == 0) message.cdr = std::string_view(bytes_).substr(0, size);
    return message;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{nullptr, ZSTD_freeDCtx};
  std::string bytes_;
};

class BagRecording final : public Recording {
 public:
  BagRecording(std::shared_ptr<const Bag> bag, RosDecoder decoder)
      : bag_(std::move(bag)), decoder_(std::move(decoder)) {}

  absl::StatusOr<bool> Read(Readings& out) override {
    const BagPart& part = (*bag_)[part_];
    if (!cursor_) cursor_ = part.file->Read(part.wanted);
    if (const std::optional<RosMessage> message = cursor_->Next()) {
      decoder_.Decode(unpacker_.Unpacked(*message), out);
      return true;
    }
    DecodeReport& report = decoder_.report();
    for (const std::string& loss : cursor_->Losses()) {
      report.warnings.push_back(Cat(part.path, ": ", loss, "."));
      if (!report.why_empty.empty()) continue;
      report.why_empty = Cat("none of its samples can be read: ", loss,
                             ". Copy the bag again, or record it with smaller chunks.");
    }
    cursor_.reset();
    return ++part_ < bag_->size();
  }

  const DecodeReport& report() override { return decoder_.report(); }

 private:
  std::shared_ptr<const Bag> bag_;
  size_t part_ = 0;
  std::unique_ptr<BagCursor> cursor_;
  MessageUnpacker unpacker_;
  RosDecoder decoder_;
};

// A recorder that splits a bag numbers the files from 0, with no leading zeros. Playing a
// compressed bag, or converting one, leaves a second copy of each.
std::vector<std::string> BagPaths(const Probe& probe) {
  if (!probe.is_folder) return {probe.path};
  std::map<std::pair<size_t, std::string>, std::string> by_stem;
  for (const std::string_view ending : {".mcap", ".db3", ".mcap.zstd", ".db3.zstd"}) {
    for (const std::string& name : probe.entries) {
      if (!name.ends_with(ending)) continue;
      const size_t size = name.size() - ending.size();
      by_stem.emplace(std::pair(size, name.substr(0, size)), Cat(probe.path, "/", name));
    }
  }
  std::vector<std::string> paths;
  paths.reserve(by_stem.size());
  for (const auto& [stem, path] : by_stem) paths.push_back(path);
  return paths;
}

bool IsRosBag(const Probe& probe) {
  return probe.bytes.starts_with(kMcapMagic) || probe.bytes.starts_with(kSqliteMagic) ||
         (probe.is_folder && !BagPaths(probe).empty());
}

absl::StatusOr<std::unique_ptr<BagFile>> OpenBagFile(const std::string& path, Unpacker& unpacker) {
  const auto open = [](const std::string& plain) -> absl::StatusOr<std::unique_ptr<BagFile>> {
    AFIELD_ASSIGN_OR_RETURN(const Probe probe, Probe::Of(plain));
    return probe.bytes.starts_with(kSqliteMagic) ? OpenSqliteBag(plain) : OpenMcapBag(plain);
  };
  if (!path.ends_with(".zstd")) return open(path);
  AFIELD_ASSIGN_OR_RETURN(const Unpacker::Contents contents, unpacker.Unpack(path));
  absl::StatusOr<std::unique_ptr<BagFile>> file = open(contents.files.front());
  if (file.ok()) return file;
  return BadInput(contents.Shown(std::string(file.status().message())));
}

bool IsSensorTopic(const BagTopic& topic) {
  return topic.is_cdr && RosDecoder::Understands(topic.type);
}

bool IsWanted(const BagTopic& topic, const FileSettings& settings) {
  // Any frame's pose may need all the others, and an IMU may be spread over several topics.
  if (topic.type.ends_with("/TFMessage") || RosDecoder::MessagesToStudy(topic.name, topic.type) > 0)
    return true;
  return settings.topics.empty() ||
         std::ranges::any_of(settings.topics, [&topic](const RoleChoice& choice) {
           return IsSameTopic(choice.name, topic.name);
         });
}

std::string ListTopics(const Bag& bag, bool sensors_only) {
  constexpr size_t kMostListed = 20;
  std::vector<std::string> names;
  for (const BagTopic& topic : bag.front().file->topics) {
    if (sensors_only && !IsSensorTopic(topic)) continue;
    names.push_back(Cat(Excerpt(topic.name), " (", FileName(topic.type), ")"));
  }
  if (names.size() > kMostListed) {
    names.resize(kMostListed);
    names.emplace_back("and more");
  }
  return names.empty() ? "none" : absl::StrJoin(names, ", ");
}

// A decoder that has seen the static transforms, and the start of each IMU's topics.
RosDecoder StudiedDecoder(const std::string& path, const Bag& bag, const FileSettings& settings) {
  RosOptions options{.keeps_world_axes = !settings.axes.empty(),
                     .keeps_body_axes = !settings.axes.empty() || !settings.body_axes.empty()};
  for (const auto* choices : {&settings.topics, &settings.map}) {
    for (const RoleChoice& choice : *choices) options.named.push_back(choice.name);
  }
  RosDecoder decoder(path, std::move(options));
  MessageUnpacker unpacker;
  std::map<std::string_view, int64_t> studied;
  for (const BagPart& part : bag) {
    for (const BagTopic* topic : part.wanted) {
      const int64_t most = RosDecoder::MessagesToStudy(topic->name, topic->type);
      if (most == 0 || studied.size() > DecodeReport::kMaxChannels) continue;
      const std::unique_ptr<BagCursor> cursor = part.file->Read({topic});
      for (int64_t& count = studied[topic->name]; count < most; ++count) {
        const std::optional<RosMessage> message = cursor->Next();
        if (!message) break;
        decoder.Study(unpacker.Unpacked(*message));
      }
    }
  }
  decoder.Settle();
  return decoder;
}

absl::StatusOr<OpenedInput> OpenRosBag(const Probe& probe, const FileSettings& settings) {
  OpenedInput input{.order = TimeOrder::kNearly, .is_z_up = true};
  auto bag = std::make_shared<Bag>();
  Unpacker unpacker(kLargestUnpackedRecording);
  bool has_sensors = false;
  for (const std::string& path : BagPaths(probe)) {
    AFIELD_ASSIGN_OR_RETURN(std::unique_ptr<BagFile> file, OpenBagFile(path, unpacker));
    BagPart& part = bag->emplace_back(BagPart{path, std::move(file)});
    for (const BagTopic& topic : part.file->topics) {
      has_sensors = has_sensors || IsSensorTopic(topic);
      if (IsSensorTopic(topic) && IsWanted(topic, settings)) part.wanted.push_back(&topic);
    }
    input.other_paths.push_back(path);
  }
  if (bag->empty()) {
    return BadInput(probe.path, ": it holds no .mcap or .db3 file. Name the bag's folder.");
  }
  if (!has_sensors) {
    return BadInput(probe.path, ": it has no sensor topic. afield reads these types, in CDR: ",
                    RosDecoder::KnownTypes(), ". Its topics are: ", ListTopics(*bag, false), ".");
  }
  input.topics = ListTopics(*bag, true);
  input.parts.push_back({probe.path, [bag, decoder = StudiedDecoder(probe.path, *bag, settings)] {
                           return std::make_unique<BagRecording>(bag, decoder);
                         }});
  return input;
}

}  // namespace

constinit const ImportFormat kRosBagFormat{"ros", IsRosBag, OpenRosBag};

}  // namespace afield
