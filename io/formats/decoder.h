// Bytes in, readings out. A decoder touches no file, socket or clock, so a live device and the
// importer of its format share one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "afield/role.h"
#include "afield/sample.h"
#include "afield/time.h"

namespace afield {

// A sample that has no stream or arrival yet.
struct Reading {
  uint32_t channel = 0;        // An index into DecodeReport::channels.
  std::optional<Time> time{};  // On the device's clock: since 1970 where it knows the date.
  Payload payload{};
  int64_t place = 0;  // The line, byte or message that it came from.
  Duration age{};     // How long before `time` it was measured.
};

using Readings = std::vector<Reading>;

// What a file, or the profile of its producer, states about a device. The rig can override it.
struct Conventions {
  std::string axes{};
  bool axes_vary = false;  // They are only the producer's default, so the poses are checked.
  // The first, unless gravity shows that the device was held as another says.
  std::vector<std::string> body_axes{};
  bool may_lead_with_w = false;  // No name in a header says where the quaternion has it.
  bool has_length_unit = false;
  bool has_gyro_unit = false;
  bool has_mag_unit = false;
};

// One of the devices whose readings are mixed in the bytes.
struct Channel {
  std::string device;          // Empty if the bytes do not name it.
  std::optional<Role> role{};  // If they state one.
  std::string topic{};         // In a ROS bag.
  int rank = 0;                // Of several that could feed a role, the lowest is the likeliest.
  Conventions conventions{};
};

enum class Timescale : uint8_t { kUnstated, kUtc, kGps };

// What a decoder has learnt so far. Its size is bounded, whatever the input.
struct DecodeReport {
  static constexpr size_t kMaxChannels = 256;
  static constexpr size_t kMaxMessages = 5;

  // "walk.csv:214", or "room.vrpn: byte 214".
  std::string Where(int64_t place) const;
  // Counts something that could not be used, and keeps the first few causes.
  void Skip(int64_t place, std::string_view cause);
  // Adds the device if it is new. Fails, and counts a skip, when there are too many.
  std::optional<uint32_t> ChannelFor(std::string_view device, int64_t place);

  std::string origin;
  std::string_view place_name{};  // "byte" or "message". Empty for lines.
  std::string format{};           // As --format spells it.
  std::string description{};      // What the input was taken to be.
  Timescale timescale = Timescale::kUnstated;
  std::vector<Channel> channels{};
  int64_t skipped = 0;
  std::vector<std::string> first_skips{};  // Each with its place.
  std::vector<std::string> warnings{};     // Each with its place.
  std::string why_empty{};                 // After Finish: the reason, if nothing was usable.
  std::string doubt{};  // After Finish: why the readings cannot be trusted, with the remedy.
};

class Decoder {
 public:
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  // Takes the next bytes, which may be cut anywhere, and appends the readings that they complete.
  // Damage is skipped and counted. An error means that nothing more can be understood.
  virtual absl::Status Feed(std::string_view bytes, Readings& out) = 0;
  // Gives up what is held back in case more belongs to it. For when a device pauses.
  virtual absl::Status Flush(Readings& /*out*/) { return absl::OkStatus(); }
  // At the end of the input.
  virtual absl::Status Finish(Readings& out) = 0;

  const DecodeReport& report() const { return report_; }

 protected:
  explicit Decoder(DecodeReport report) : report_(std::move(report)) {}

  DecodeReport report_;
};

// The text in quotes, cut short and with no control characters, for use in a message.
std::string Excerpt(std::string_view text);

}  // namespace afield
