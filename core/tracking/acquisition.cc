#include "core/tracking/acquisition.h"

#include <algorithm>

#include "afield/geodesy.h"

namespace afield {
namespace {

constexpr double kGoodEnoughM = 10;
// A receiver that can do no better is believed once it has settled, or in the end regardless.
constexpr uint32_t kFixesToSettle = 4;
constexpr Duration kTimeToSettle = Seconds(5);
constexpr Duration kLongestWait = Seconds(30);

// Per axis, at a dilution of precision of one.
double TypicalSigmaM(FixKind kind) {
  switch (kind) {
    case FixKind::kRtkFixed:
      return 0.02;
    case FixKind::kRtkFloat:
      return 0.3;
    case FixKind::kDifferential:
      return 1.5;
    case FixKind::kDeadReckoning:
      return 10;
    case FixKind::kNone:
    case FixKind::kAutonomous:
    case FixKind::kSimulated:
      break;
  }
  return 3;
}

}  // namespace

double SigmaOfFix(const GnssFix& fix) {
  // Receivers that have no estimate write zero. Comparisons with NaN are false.
  if (const double stated_m = fix.horizontal_sigma_m.value_or(0);
      stated_m >= 1e-9 && stated_m <= 1e9) {
    return std::clamp(stated_m, 0.005, 1e4);
  }
  const double hdop = fix.hdop.value_or(0);
  return TypicalSigmaM(fix.kind) * (hdop >= 1e-9 && hdop <= 1e3 ? std::max(hdop, 0.7) : 1);
}

bool Acquisition::Admits(const GnssFix& fix, Time arrival) {
  if (acquired_) return true;
  const double sigma_m = SigmaOfFix(fix);
  const Vec3 apart_m =
      LocalFrame({fix.lat_deg, fix.lon_deg}).ToLocal({last_lat_deg_, last_lon_deg_});
  if (!first_ || Length(apart_m) > sigma_m) {
    agreeing_ = 0;
    agreeing_since_ = arrival;
  }
  if (!first_) first_ = arrival;
  last_lat_deg_ = fix.lat_deg;
  last_lon_deg_ = fix.lon_deg;
  ++agreeing_;
  acquired_ = sigma_m <= kGoodEnoughM || arrival - *first_ >= kLongestWait ||
              (agreeing_ >= kFixesToSettle && arrival - agreeing_since_ >= kTimeToSettle);
  return acquired_;
}

void Acquisition::Visit(StateVisitor& state) {
  state.Field("acquired", acquired_);
  state.Field("first", first_);
  state.Field("last_lat_deg", last_lat_deg_);
  state.Field("last_lon_deg", last_lon_deg_);
  state.Field("agreeing", agreeing_);
  state.Field("agreeing_since", agreeing_since_);
}

}  // namespace afield
