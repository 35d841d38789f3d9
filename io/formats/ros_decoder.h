// ROS 2 messages in CDR. They come whole, so this takes messages where a Decoder takes bytes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/aligned_reader.h"
#include "io/formats/decoder.h"

namespace afield {

struct RosMessage {
  std::string_view topic;
  std::string_view type;  // "sensor_msgs/msg/Imu"
  Time log_time{};
  std::string_view cdr{};
};

// Each topic is a channel, and so is each frame that moves in TF, posed in the root of its tree. A
// reading's time is its header's stamp, or the log time if that is zero.
class RosDecoder {
 public:
  explicit RosDecoder(std::string origin);

  static bool Understands(std::string_view type);
  // "PoseStamped, Odometry, ...", for messages.
  static std::string KnownTypes();

  void Decode(const RosMessage& message, Readings& out);
  DecodeReport& report() { return report_; }

 private:
  struct Type;
  struct Frame {
    std::string parent;
    Pose parent_from_child{};
  };
  struct ChannelState {
    std::optional<Duration> shift{};  // From its stamps to the bag's clock.
    std::vector<bool> buttons{};
  };

  static const std::vector<Type>& Types();
  void ReadHeader(AlignedReader& reader);
  void ReadPose(AlignedReader& reader, Readings& out);
  void ReadOdometry(AlignedReader& reader, Readings& out);
  void ReadFix(AlignedReader& reader, Readings& out);
  void ReadImu(AlignedReader& reader, Readings& out);
  void ReadJoy(AlignedReader& reader, Readings& out);
  void ReadTransforms(AlignedReader& reader, Readings& out);
  std::optional<Pose> CheckedPose(AlignedReader& reader);
  void Add(Payload payload, Readings& out, std::string_view frame = {});
  Time TimeOn(uint32_t channel);

  DecodeReport report_;
  std::vector<ChannelState> states_;
  std::map<std::string, Frame> frames_;
  std::optional<Duration> log_lead_;  // How far the log time is ahead of the bag's clock.
  // Of the message being decoded.
  RosMessage message_;
  int64_t count_ = 0;
  Time stamp_;
  std::string_view frame_id_;
};

}  // namespace afield
