#pragma once

#include <optional>

#include "io/base/warn.h"
#include "io/trace/trace_reader.h"

namespace afield {

// The camera frames of a trace, by time.
class RecordedCamera {
 public:
  // Nothing if the trace has no frame that can be shown.
  static std::optional<RecordedCamera> Open(const TraceReader& trace, Warn warn);

  // Both are those of the first frame. The lens is missing if it makes no sense.
  PictureSize size() const { return size_; }
  const std::optional<Lens>& lens() const { return lens_; }
  // Empty before the first frame, and while the camera was stopped.
  const Picture& At(Time time);

 private:
  RecordedCamera(TraceReader trace, Warn warn) : trace_(std::move(trace)), warn_(std::move(warn)) {}

  TraceReader trace_;
  Warn warn_;
  PictureSize size_;
  std::optional<Lens> lens_;
  Picture picture_;
  // The picture is known to be the right one for these ticks, inclusive.
  Tick first_ = -1;
  Tick last_ = -1;
  bool warned_ = false;
};

}  // namespace afield
