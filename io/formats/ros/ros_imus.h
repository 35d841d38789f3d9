// What a bag's inertial topics hold, and which of them are one sensor. REP 145 has a driver mark
// what it does not measure, but many leave zeros, so the first messages decide.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "afield/sample.h"

namespace afield {

class RosImus {
 public:
  struct Use {
    // The topic whose channel it feeds, or empty if it feeds none.
    std::string lead{};
    std::string partner{};  // The lead's other half, if its sensors come apart.
    bool orientation = false;
    bool gyro = true;
    bool accel = true;
  };

  // An Imu or a MagneticField message, less what it marks as absent.
  void Study(std::string_view topic, std::string_view frame, const std::optional<Quat>& orientation,
             const ImuSample& raw);
  // After the last Study. `keeps_all` keeps a raw topic that a fused one repeats.
  void Settle(bool keeps_all);
  // Null for a topic that was not studied.
  const Use* UseOf(std::string_view topic) const;

 private:
  struct Topic {
    bool IsFused() const;

    std::string frame;
    bool has_orientation = false;
    bool has_turned = false;  // Its orientation is not always the message's default.
    bool has_gyro = false;
    bool has_accel = false;
    // Sums over the messages.
    double count = 0;
    double force_mps2 = 0;
    double upward_mps2 = 0;
    double field_ut = 0;
    Use use{};
  };

  std::map<std::string, Topic, std::less<>> topics_;
};

}  // namespace afield
