#include "io/formats/trackers/osc_decoder.h"

#include <bitset>
#include <utility>

#include "afield/text.h"
#include "io/formats/aligned_reader.h"
#include "io/formats/measurements.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr int kDeepestBundle = 8;
constexpr size_t kLongestSerial = 100;
constexpr std::string_view kBundleTag{"#bundle\0", 8};
constexpr std::string_view kVmcPrefix = "/VMC/Ext/";

// Reads a message's address, and then its arguments by their type tags.
class OscMessage {
 public:
  explicit OscMessage(std::string_view bytes)
      : rest_(bytes), address_(CutText()), tags_(CutText()) {
    sound_ = sound_ && address_.starts_with('/') && TakeTag() == ',';
  }

  bool sound() const { return sound_; }
  std::string_view address() const { return address_; }

  std::string_view Text() {
    sound_ = TakeTag() == 's' && sound_;
    return CutText();
  }
  double Number() {
    const char tag = TakeTag();
    const size_t size = tag == 'd' ? 8 : 4;
    sound_ = sound_ && rest_.size() >= size && (tag == 'f' || tag == 'd' || tag == 'i');
    if (!sound_) return 0;
    AlignedReader reader(rest_, std::endian::big);
    rest_.remove_prefix(size);
    if (tag == 'i') return reader.Read<int32_t>();
    return tag == 'f' ? reader.Read<float>() : reader.Read<double>();
  }

 private:
  char TakeTag() {
    if (tags_.empty()) return '\0';
    return std::exchange(tags_, tags_.substr(1)).front();
  }
  std::string_view CutText() {
    const std::string_view text = rest_.substr(0, rest_.find('\0'));
    const size_t padded = text.size() / 4 * 4 + 4;
    sound_ = sound_ && padded <= rest_.size();
    rest_.remove_prefix(std::min(padded, rest_.size()));
    return text;
  }

  bool sound_ = true;
  std::string_view rest_;
  std::string_view address_;
  std::string_view tags_;
};

class OscDecoder final : public Decoder {
 public:
  explicit OscDecoder(std::string origin)
      : Decoder({.origin = std::move(origin),
                 .place_name = "datagram",
                 .format = "osc",
                 .description = "OSC messages"}) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    ++datagrams_;
    OnPacket(bytes, 0, out);
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& /*out*/) override { return absl::OkStatus(); }

 private:
  void OnPacket(std::string_view bytes, int depth, Readings& out) {
    if (!bytes.starts_with(kBundleTag)) return OnMessage(OscMessage(bytes), out);
    if (depth == kDeepestBundle) return report_.Skip(datagrams_, "its bundles nest too deeply");
    AlignedReader reader(bytes, std::endian::big);
    reader.Bytes(kBundleTag.size() +
                 8);  // The time tag says when to act, not when it was measured.
    while (reader.remaining() > 0 && !reader.overrun()) {
      const std::string_view element = reader.Bytes(reader.Read<uint32_t>());
      if (!reader.overrun()) OnPacket(element, depth + 1, out);
    }
    if (reader.overrun()) report_.Skip(datagrams_, "a bundle is cut short");
  }

  void OnMessage(OscMessage message, Readings& out) {
    if (!message.sound()) return report_.Skip(datagrams_, "it is no OSC message");
    const std::string_view address = message.address();
    const std::string_view vmc =
        address.starts_with(kVmcPrefix) ? address.substr(kVmcPrefix.size()) : "";
    bool usable = true;
    if (IsAmong(vmc, "Hmd/Pos Con/Pos Tra/Pos Hmd/Pos/Local Con/Pos/Local Tra/Pos/Local")) {
      usable = TakePose(message, vmc.substr(0, 3), vmc.ends_with("Local"), out);
    } else if (vmc == "Con") {
      usable = TakeControl(message, out);
    } else if (address == "/bridge/quat") {
      const double w = message.Number();
      // opentrack's pitch and roll, as Qt composes them, turn against those of Unity.
      const Quat rotation{-message.Number(), message.Number(), -message.Number(), w};
      usable = message.sound() && IsRotation(rotation);
      if (usable) Give("bridge", OrientationSample{rotation, true}, out);
    } else if (report_.why_empty.empty()) {
      report_.why_empty = Cat("messages such as ", Excerpt(address),
                              " come, but no tracker's. Have the sender add /VMC/Ext/Hmd/Pos, "
                              "/VMC/Ext/Con/Pos or /VMC/Ext/Tra/Pos.");
    }
    if (!usable) report_.Skip(datagrams_, Cat(address, " has missing or impossible arguments"));
  }

  bool TakePose(OscMessage& message, std::string_view kind, bool true_scale, Readings& out) {
    const std::string_view serial = message.Text().substr(0, kLongestSerial);
    const Vec3 position_m{message.Number(), message.Number(), message.Number()};
    const Quat rotation{message.Number(), message.Number(), message.Number(), message.Number()};
    if (!message.sound() || !(Length(position_m) < 1e6) || !IsRotation(rotation)) return false;
    const std::optional<uint32_t> channel = report_.ChannelFor(Cat(kind, "/", serial), datagrams_);
    if (!channel || (has_true_scale_[*channel] && !true_scale)) return true;
    has_true_scale_[*channel] = true_scale;
    out.push_back(
        {.channel = *channel, .payload = PoseSample{position_m, rotation}, .place = datagrams_});
    return true;
  }

  bool TakeControl(OscMessage& message, Readings& out) {
    const double action = message.Number();  // 0 is a release, 1 a press, and 2 a change of axis.
    const std::string name = Lowered(message.Text());
    const bool is_left = message.Number() != 0;
    // VirtualMotionCapture does not flag the touch of a trigger: only its name tells.
    const bool is_touch = message.Number() != 0 || name.find("touch") != name.npos;
    if (!message.sound()) return false;
    if ((action == 0 || action == 1) && !is_touch && name.find("trigger") != name.npos) {
      Give(is_left ? "left" : "right", ButtonEdge{0, action == 1}, out);
    }
    return true;
  }

  void Give(std::string_view device, Payload payload, Readings& out) {
    if (const std::optional<uint32_t> channel = report_.ChannelFor(device, datagrams_)) {
      out.push_back({.channel = *channel, .payload = std::move(payload), .place = datagrams_});
    }
  }

  int64_t datagrams_ = 0;
  std::bitset<DecodeReport::kMaxChannels> has_true_scale_;
};

}  // namespace

std::unique_ptr<Decoder> MakeOscDecoder(std::string origin) {
  return std::make_unique<OscDecoder>(std::move(origin));
}

}  // namespace afield
