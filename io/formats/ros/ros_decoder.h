// ROS 2 messages in CDR. They come whole, so this takes messages where a Decoder takes bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/aligned_reader.h"
#include "io/formats/decoder.h"
#include "io/formats/ros/ros_frames.h"
#include "io/formats/ros/ros_imus.h"

namespace afield {

struct RosMessage {
  std::string_view topic;
  std::string_view type;  // "sensor_msgs/msg/Imu"
  Time log_time{};
  std::string_view cdr{};
};

struct RosOptions {
  // The user has said what the world's axes are, or the body's, so frames' names turn nothing.
  bool keeps_world_axes = false;
  bool keeps_body_axes = false;
  std::vector<std::string> named{};  // The topics and frames that the user asked for.
};

// Each topic is a channel, and so is each frame that moves in TF, posed in the root of its tree.
// Readings are east-north-up and forward-left-up. Their time is the header's stamp, or the log time
// if that is zero. A copy goes on from where the original was.
class RosDecoder {
 public:
  explicit RosDecoder(std::string origin, RosOptions options = {});

  static bool Understands(std::string_view type);
  // "PoseStamped, Odometry, ...", for messages.
  static std::string KnownTypes();

  // How many of a topic's first messages are to be studied.
  static int64_t MessagesToStudy(std::string_view topic, std::string_view type);
  // Before any Decode: each of those messages, and then Settle.
  void Study(const RosMessage& message);
  void Settle();

  void Decode(const RosMessage& message, Readings& out);
  DecodeReport& report() { return report_; }

 private:
  struct Type;
  struct ChannelState {
    std::optional<Duration> shift{};  // From its stamps to the bag's clock.
    std::vector<bool> buttons{};
    std::vector<size_t> sticks{};  // The axes that go forward, go left, turn and look up.
  };

  static const std::vector<Type>& Types();
  void ReadHeader(AlignedReader& reader);
  void ReadPose(AlignedReader& reader, Readings& out);
  void ReadOdometry(AlignedReader& reader, Readings& out);
  void ReadFix(AlignedReader& reader, Readings& out);
  void ReadImu(AlignedReader& reader, Readings& out);
  void ReadField(AlignedReader& reader, Readings& out);
  void ReadJoy(AlignedReader& reader, Readings& out);
  void ReadTransforms(AlignedReader& reader, Readings& out);
  std::optional<Pose> CheckedPose(AlignedReader& reader);
  PoseSample InOwnAxes(const Pose& pose, std::string_view parent, std::string_view child) const;
  void AddInertial(const std::optional<Quat>& orientation, ImuSample raw, Readings& out);
  void Add(Payload payload, Readings& out, std::string_view frame = {});
  Time TimeOn(uint32_t channel);

  DecodeReport report_;
  std::vector<ChannelState> states_;
  RosOptions options_;
  RosFrames frames_;
  std::vector<std::string> riders_;  // Frames that are asked for, and fixed to their parents.
  RosImus imus_;
  bool is_studying_ = false;
  std::optional<Duration> log_lead_;  // How far the log time is ahead of the bag's clock.
  // Of the message being decoded.
  RosMessage message_;
  int64_t count_ = 0;
  Time stamp_;
  std::string_view frame_id_;
};

}  // namespace afield
