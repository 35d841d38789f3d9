// A ROS 2 bag in MCAP: one file, or the folder that `ros2 bag record` makes.
#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/ros_decoder.h"
#include "io/import/device_roles.h"
#include "io/import/import_format.h"
#include "io/trace/mcap/mcap_reader.h"

namespace afield {
namespace {

struct BagFile {
  std::string path;
  McapReader reader;
  std::map<uint16_t, const McapReader::Topic*> wanted{};
};

using Bag = std::vector<BagFile>;  // In order of time.

class BagRecording final : public Recording {
 public:
  BagRecording(std::string path, std::shared_ptr<const Bag> bag)
      : bag_(std::move(bag)), decoder_(std::move(path)) {}

  absl::StatusOr<bool> Read(Readings& out) override {
    const BagFile& file = (*bag_)[file_];
    if (!cursor_) {
      std::vector<uint16_t> ids;
      ids.reserve(file.wanted.size());
      for (const auto& [id, topic] : file.wanted) ids.push_back(id);
      cursor_ = file.reader.Read(ids);
    }
    if (const McapMessage* message = cursor_->Next()) {
      const McapReader::Topic& topic = *file.wanted.at(message->channel_id);
      const Time log_time{static_cast<int64_t>(message->log_time_ns)};
      decoder_.Decode({topic.channel.topic, topic.schema.name, log_time, message->data}, out);
      return true;
    }
    const std::span<const McapDamage> damage = cursor_->damage();
    for (const McapDamage& loss :
         damage.first(std::min(damage.size(), DecodeReport::kMaxMessages))) {
      decoder_.report().warnings.push_back(Cat(file.path, ": bytes ", loss.begin_byte, " to ",
                                               loss.end_byte, " are lost: ", loss.cause, "."));
    }
    if (!damage.empty()) {
      decoder_.report().why_empty = Cat("none of its samples can be read: ", damage.front().cause,
                                        ". Copy the bag again, or record it with smaller chunks.");
    }
    cursor_.reset();
    return ++file_ < bag_->size();
  }

  const DecodeReport& report() override { return decoder_.report(); }

 private:
  std::shared_ptr<const Bag> bag_;
  size_t file_ = 0;
  std::optional<McapCursor> cursor_;
  RosDecoder decoder_;
};

// A recorder that splits a bag numbers the files from 0, with no leading zeros.
std::vector<std::string> BagPaths(const Probe& probe) {
  if (!probe.is_folder) return {probe.path};
  std::vector<std::string> paths;
  for (const std::string& name : probe.entries) {
    if (name.ends_with(".mcap")) paths.push_back(Cat(probe.path, "/", name));
  }
  std::stable_sort(paths.begin(), paths.end(),
                   [](const std::string& a, const std::string& b) { return a.size() < b.size(); });
  return paths;
}

bool IsRosBag(const Probe& probe) {
  return probe.bytes.starts_with(kMcapMagic) || (probe.is_folder && !BagPaths(probe).empty());
}

bool IsSensorTopic(const McapReader::Topic& topic) {
  return topic.channel.message_encoding == "cdr" && RosDecoder::Understands(topic.schema.name);
}

bool IsWanted(const McapReader::Topic& topic, const FileSettings& settings) {
  // Any frame's pose may need all the others.
  if (topic.schema.name.ends_with("/TFMessage")) return true;
  return settings.topics.empty() ||
         std::any_of(settings.topics.begin(), settings.topics.end(),
                     [&topic](const RoleChoice& choice) {
                       return IsSameTopic(choice.name, topic.channel.topic);
                     });
}

std::string ListTopics(const Bag& bag, bool sensors_only) {
  constexpr size_t kMostListed = 20;
  std::vector<std::string> names;
  for (const McapReader::Topic& topic : bag.front().reader.topics()) {
    if (sensors_only && !IsSensorTopic(topic)) continue;
    names.push_back(Cat(Excerpt(topic.channel.topic), " (", FileName(topic.schema.name), ")"));
  }
  if (names.size() > kMostListed) {
    names.resize(kMostListed);
    names.emplace_back("and more");
  }
  return names.empty() ? "none" : absl::StrJoin(names, ", ");
}

absl::Status RefuseOtherMcap(const BagFile& file) {
  if (file.reader.library().starts_with("afield")) {
    return BadInput(file.path,
                    ": it is already an afield trace. Use `afield replay` or `afield export`.");
  }
  if (file.reader.profile() == "ros1") {
    return BadInput(file.path,
                    ": it holds ROS 1 messages. Convert it to ROS 2 with rosbags-convert.");
  }
  return absl::OkStatus();
}

absl::StatusOr<OpenedInput> OpenRosBag(const Probe& probe, const FileSettings& settings) {
  OpenedInput input{.order = TimeOrder::kNearly, .is_z_up = true};
  auto bag = std::make_shared<Bag>();
  for (const std::string& path : BagPaths(probe)) {
    AFIELD_ASSIGN_OR_RETURN(McapReader reader, McapReader::Open(path));
    bag->push_back({path, std::move(reader)});
    AFIELD_RETURN_IF_ERROR(RefuseOtherMcap(bag->back()));
    input.other_paths.push_back(path);
  }
  if (bag->empty()) return BadInput(probe.path, ": it holds no .mcap file. Name the bag's folder.");
  bool has_sensors = false;
  for (BagFile& file : *bag) {
    for (const McapReader::Topic& topic : file.reader.topics()) {
      has_sensors = has_sensors || IsSensorTopic(topic);
      if (IsSensorTopic(topic) && IsWanted(topic, settings)) file.wanted[topic.channel.id] = &topic;
    }
  }
  if (!has_sensors) {
    return BadInput(probe.path, ": it has no sensor topic. afield reads these types, in CDR: ",
                    RosDecoder::KnownTypes(), ". Its topics are: ", ListTopics(*bag, false), ".");
  }
  input.topics = ListTopics(*bag, true);
  input.parts.push_back(
      {probe.path, [path = probe.path, bag] { return std::make_unique<BagRecording>(path, bag); }});
  return input;
}

}  // namespace

constinit const ImportFormat kRosBagFormat{"ros", IsRosBag, OpenRosBag};

}  // namespace afield
