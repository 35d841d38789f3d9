#include "io/devices/camera/recorded_camera.h"

#include <limits>

#include "afield/text.h"
#include "io/video/jpeg.h"

namespace afield {

std::optional<RecordedCamera> RecordedCamera::Open(const TraceReader& trace, Warn warn) {
  constexpr int kLargestLensPx = 16384;
  // The index answers this without reading a trace that has none.
  if (!trace.FrameAtOrBefore(std::numeric_limits<Tick>::max())) return std::nullopt;
  TraceCursor cursor = trace.Read({.frames = true, .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& [tick, lens, jpeg] = std::get<CameraFrame>(*record);
    const std::optional<Picture> picture = DecodeJpeg(jpeg);
    if (!picture) continue;
    RecordedCamera camera(trace, std::move(warn));
    camera.size_ = picture->size;
    if (lens.IsSound() && std::max(lens.size.width, lens.size.height) <= kLargestLensPx) {
      camera.lens_ = lens;
    }
    return camera;
  }
  return std::nullopt;
}

const Picture& RecordedCamera::At(Time time) {
  const Tick tick = trace_.header().rate.TickAt(time) - 1;
  if (tick >= first_ && tick <= last_) return picture_;
  const bool onward = tick > last_;
  const std::optional<CameraFrame> frame = trace_.FrameAtOrBefore(tick, onward ? last_ + 1 : 0);
  last_ = tick;
  if (!frame && onward) return picture_;
  first_ = frame ? frame->tick : -1;
  picture_ = frame ? DecodeJpeg(frame->jpeg).value_or(Picture{}) : Picture{};
  if (frame && !frame->jpeg.empty() && picture_.rgb.empty() && !std::exchange(warned_, true)) {
    warn_(
        Cat(trace_.path(), ": the frame at ", time.seconds(), " s is no picture, so it is black."));
  }
  return picture_;
}

}  // namespace afield
