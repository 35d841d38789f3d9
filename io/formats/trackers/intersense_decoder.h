// The 44-byte station packets that InterSense trackers send over UDP.
#pragma once

#include <memory>
#include <string>

#include "afield/math.h"
#include "io/formats/decoder.h"

namespace afield {

// Each station is a channel, named by its number. Poses are in north-east-down axes. A button's
// number is its bit's, so a wand's trigger is 5. With `heeds_quality`, a station whose quality is
// zero gives no pose, and a LinkStatus that says why.
std::unique_ptr<Decoder> MakeIntersenseDecoder(std::string origin, bool heeds_quality = true);

// What InterSense's serial records share with those packets.

// From yaw, pitch and roll in degrees: about z, the new y and the newest x.
Quat RotationOfStation(Vec3 angles_deg);

// Turns a wand's state into the readings of its changes.
class WandState {
 public:
  // `like` gives the readings their channel, time and place.
  void SetButtons(unsigned bits, const Reading& like, Readings& out);
  // Each from 0 to 255. A station with no stick sends zeros for ever, and gives no reading.
  void SetStick(int right, int forward, const Reading& like, Readings& out);

 private:
  unsigned buttons_ = 0;
  int right_ = 0;
  int forward_ = 0;
};

}  // namespace afield
