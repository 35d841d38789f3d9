// A host in a shared library, as an engine's plug-in is. It swings a synthetic hand for 12 s, at a
// frame rate that is not the tick rate.
#include <cstdio>

#include "afield/host.h"
#include "afield/stage.h"

namespace {

absl::Status Swing(const char* level, const char* trace) {
  absl::StatusOr<afield::Host> host = afield::Host::Create(
      afield::StageGame(), {.level = level, .seed = 7, .record = trace, .synthetic = true});
  if (!host.ok()) return host.status();
  const absl::StatusOr<afield::StreamId> hand =
      host->AddStream({.name = "controller", .role = {1, "hand"}});
  absl::Status status = hand.status();
  for (int frame = 0; frame <= 12 * 90 && status.ok(); ++frame) {
    const afield::Time now = afield::Time{} + afield::Seconds(frame / 90.0);
    const afield::Vec3 hand_m{0.9, 0.6 * afield::Cos(3 * now.seconds()), 0.82};
    status = host->Push(
        {.stream = *hand, .arrival = now, .payload = afield::PoseSample{hand_m, afield::Quat{}}});
    status.Update(host->StepTo(now));
  }
  status.Update(host->Close());
  return status;
}

}  // namespace

extern "C" int RecordSwing(const char* level, const char* trace) {
  const absl::Status status = Swing(level, trace);
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
