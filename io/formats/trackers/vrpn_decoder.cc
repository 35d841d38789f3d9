#include "io/formats/trackers/vrpn_decoder.h"

#include <bitset>
#include <map>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/aligned_reader.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

constexpr size_t kCookieSize = 24;
constexpr size_t kVrpnHeaderSize = 24;
constexpr size_t kLargestPayload = 64000;
constexpr int32_t kMostNames = 2000;
constexpr uint32_t kMostVrpnButtons = 256;
constexpr int32_t kSenderDescription = -1;
constexpr int32_t kTypeDescription = -2;

struct VrpnHeader {
  int32_t type = 0;
  int32_t sender = 0;
  uint32_t seconds = 0;
  uint32_t microseconds = 0;
  size_t payload_size = 0;
  size_t padded_size = 0;  // Of the whole message.
};

VrpnHeader ReadVrpnHeader(std::string_view bytes, bool is_log) {
  AlignedReader reader(bytes, std::endian::big);
  VrpnHeader header;
  if (is_log) {
    header = {reader.Read<int32_t>(), reader.Read<int32_t>(), reader.Read<uint32_t>(),
              reader.Read<uint32_t>(), reader.Read<uint32_t>()};
    header.padded_size = kVrpnHeaderSize + header.payload_size;
    return header;
  }
  const size_t length = reader.Read<uint32_t>();
  header.seconds = reader.Read<uint32_t>();
  header.microseconds = reader.Read<uint32_t>();
  header.sender = reader.Read<int32_t>();
  header.type = reader.Read<int32_t>();
  header.payload_size = length - kVrpnHeaderSize;  // Too short a length wraps to too long a one.
  header.padded_size = (length + 7) / 8 * 8;
  return header;
}

class VrpnDecoder final : public Decoder {
 public:
  VrpnDecoder(std::string origin, VrpnRoster* roster)
      : Decoder({.origin = std::move(origin), .place_name = "byte", .format = "vrpn"}),
        roster_(roster) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    if (lost_) return absl::OkStatus();
    pending_ += bytes;
    std::string_view rest = pending_;
    if (byte_ == 0) {
      if (rest.size() <= kCookieSize) return absl::OkStatus();
      AFIELD_RETURN_IF_ERROR(ReadCookie(rest));
      Advance(rest, kCookieSize);
    }
    while (rest.size() >= kVrpnHeaderSize) {
      const VrpnHeader header = ReadVrpnHeader(rest, is_log_);
      if (header.payload_size > kLargestPayload) return LoseFraming();
      if (rest.size() < header.padded_size) break;
      OnMessage(header, rest.substr(kVrpnHeaderSize, header.payload_size), out);
      Advance(rest, header.padded_size);
    }
    pending_.erase(0, pending_.size() - rest.size());
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& /*out*/) override {
    if (byte_ > 0 && !lost_ && !pending_.empty()) {
      report_.Skip(byte_, "the last message is cut short");
    }
    if (report_.channels.empty()) {
      report_.why_empty =
          "it has no tracker, button or analog report. A recorder that is killed may write none, "
          "so "
          "close it cleanly.";
    }
    return absl::OkStatus();
  }

 private:
  void Advance(std::string_view& rest, size_t count) {
    rest.remove_prefix(count);
    byte_ += static_cast<int64_t>(count);
  }

  absl::Status ReadCookie(std::string_view bytes) {
    const std::string_view major = bytes.substr(kVrpnCookie.size(), 2);
    if (!bytes.starts_with(kVrpnCookie) || major < "04" || major > "07") {
      return BadInput(report_.origin, ": it begins with ", Excerpt(bytes.substr(0, 16)),
                      ", and not as VRPN 4 to 7 does. Check that it is the right file or port.");
    }
    // A log goes on with a description, whose type is negative, and a stream with a length.
    is_log_ = static_cast<unsigned char>(bytes[kCookieSize]) >= 0x80;
    report_.description = is_log_ ? "VRPN log" : "VRPN stream";
    return absl::OkStatus();
  }

  // There are no marks to find the next message by. A connection can be made again, but of a log
  // there is only what came before.
  absl::Status LoseFraming() {
    const std::string cause = Cat(report_.Where(byte_), ": a message has an impossible length");
    if (roster_ != nullptr)
      return absl::DataLossError(Cat(cause, ". Check the server and the network."));
    if (!is_log_) return absl::DataLossError(Cat(cause, ". Connect again, or cut the file there."));
    lost_ = true;
    report_.warnings.push_back(Cat(cause, ", so the rest of the log is lost."));
    return absl::OkStatus();
  }

  void OnMessage(const VrpnHeader& header, std::string_view payload, Readings& out) {
    AlignedReader reader(payload, std::endian::big);
    if (header.type == kSenderDescription || header.type == kTypeDescription) {
      if (header.sender < 0 || header.sender >= kMostNames) return;
      const std::string name(reader.Text().substr(0, 100));
      (header.type == kSenderDescription ? senders_ : types_)[header.sender] = name;
      if (header.type == kSenderDescription) Enrol(&VrpnRoster::described, name);
      if (header.type == kTypeDescription && roster_ != nullptr) {
        roster_->has_trackers = roster_->has_trackers || name == "vrpn_Tracker Pos_Quat";
        roster_->has_analogs = roster_->has_analogs || name == "vrpn_Analog Channel";
      }
      return;
    }
    const auto type = types_.find(header.type);
    const auto sender = senders_.find(header.sender);
    if (type == types_.end() || sender == senders_.end()) return;

    std::string device = sender->second;
    std::vector<Payload> readings;
    bool is_sound = true;
    if (type->second == "vrpn_Tracker Pos_Quat") {
      Enrol(&VrpnRoster::with_poses, device);
      is_sound = ReadPose(reader, device, readings);
    } else if (type->second == "vrpn_Button Change") {
      readings.emplace_back(ButtonEdge{reader.Read<uint32_t>(), reader.Read<int32_t>() != 0});
    } else if (type->second == "vrpn_Button States") {
      Enrol(&VrpnRoster::with_controls, device);
      is_sound = ReadStates(reader, buttons_[header.sender], readings);
    } else if (type->second == "vrpn_Analog Channel") {
      Enrol(&VrpnRoster::with_controls, device);
      is_sound = ReadAxes(reader, readings);
    } else {
      return;
    }
    if (!is_sound || reader.overrun()) {
      report_.Skip(byte_,
                   Cat("the \"", type->second, "\" message is short or holds no real values"));
      return;
    }
    if (readings.empty()) return;
    if (header.seconds != 0) {
      time_ = Time{header.seconds * kNanosecondsPerSecond + int64_t{header.microseconds} * 1000};
    } else if (roster_ != nullptr) {
      time_.reset();
    }
    const std::optional<uint32_t> channel = report_.ChannelFor(device, byte_);
    if (!channel) return;
    for (Payload& reading : readings) {
      const auto* edge = std::get_if<ButtonEdge>(&reading);
      if (edge != nullptr && edge->button < kMostVrpnButtons)
        buttons_[header.sender][edge->button] = edge->pressed;
      out.push_back({*channel, time_, std::move(reading), byte_});
    }
  }

  void Enrol(std::set<std::string> VrpnRoster::*list, const std::string& name) {
    if (roster_ != nullptr && (roster_->*list).size() < size_t{kMostNames})
      (roster_->*list).insert(name);
  }

  // Each Read returns whether the message is sound.
  bool ReadPose(AlignedReader& reader, std::string& device, std::vector<Payload>& out) {
    const auto sensor = reader.Read<int32_t>();
    const Pose pose{reader.Vector(), reader.Rotation()};
    if (sensor < 0 || !IsFinite(pose) || !IsRotation(pose.orientation)) return false;
    if (sensor > 0) device += Cat("/", sensor);
    if (pose.position_m != Vec3{} && with_position_.size() < DecodeReport::kMaxChannels) {
      with_position_.insert(device);
    }
    if (roster_ == nullptr || with_position_.contains(device)) {
      out.emplace_back(PoseSample{pose.position_m, pose.orientation});
    } else {
      out.emplace_back(OrientationSample{pose.orientation, true});
    }
    return true;
  }

  // A server sends every button's state to a client that connects.
  static bool ReadStates(AlignedReader& reader, const std::bitset<kMostVrpnButtons>& known,
                         std::vector<Payload>& out) {
    const auto count = reader.Read<uint32_t>();
    if (count > kMostVrpnButtons) return false;
    for (uint32_t button = 0; button < count; ++button) {
      const bool pressed = reader.Read<int32_t>() != 0;
      if (pressed != known[button]) out.emplace_back(ButtonEdge{button, pressed});
    }
    return true;
  }

  static bool ReadAxes(AlignedReader& reader, std::vector<Payload>& out) {
    const auto count = reader.Read<double>();
    AxesSample axes;
    while (reader.remaining() >= sizeof(double)) axes.values.push_back(reader.Read<double>());
    if (count != static_cast<double>(axes.values.size())) return false;
    out.emplace_back(std::move(axes));
    return true;
  }

  VrpnRoster* roster_;  // Only for a connection.
  std::string pending_;
  int64_t byte_ = 0;  // Of the first that is pending.
  bool is_log_ = false;
  bool lost_ = false;
  std::map<int32_t, std::string> senders_;
  std::map<int32_t, std::string> types_;
  std::map<int32_t, std::bitset<kMostVrpnButtons>> buttons_;  // By sender.
  std::set<std::string> with_position_;                       // Channels.
  std::optional<Time> time_;
};

}  // namespace

std::unique_ptr<Decoder> MakeVrpnDecoder(std::string origin) {
  return std::make_unique<VrpnDecoder>(std::move(origin), nullptr);
}

std::unique_ptr<Decoder> MakeLiveVrpnDecoder(std::string origin, VrpnRoster& roster) {
  return std::make_unique<VrpnDecoder>(std::move(origin), &roster);
}

}  // namespace afield
