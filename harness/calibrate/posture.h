// A check of a rig at the door. Someone stands upright, looks ahead and holds any gun level, and
// this says which way the rig makes each sensor point, and whether its axes can be right.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "afield/sample.h"

namespace afield {

// Of the body that one stream measures, at its newest sample, before any play space.
struct Posture {
  // Clockwise from north. Missing for an IMU with no magnetometer, whose heading starts anywhere.
  std::optional<double> heading_deg{};
  double pitch_deg = 0;  // Nose up.
  double roll_deg = 0;   // Left side up.
  double tilt_deg = 0;   // Of its up axis, from the vertical.
  std::optional<double> height_m{};
  // What is wrong and the remedy, or nothing.
  std::string trouble{};
};

// From a few seconds of samples, which begin with every declaration. The rig is one that
// SensorsOnly has made. Missing if the stream gives no orientation.
std::optional<Posture> PostureOf(StreamId stream, std::span<const Sample> samples,
                                 const Value& rig);

// "heading 93 degrees, pitch -4, roll 1, 1.68 m up".
std::string DescribePosture(const Posture& posture);

}  // namespace afield
