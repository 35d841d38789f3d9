#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "io/trace/trace_records.h"

namespace afield {

// Where a camera leaves its frames for the window and the recording. Any thread may use it, and
// none waits for more than the passing of a pointer.
class FrameShelf {
 public:
  using Recordable = std::shared_ptr<const CameraFrame>;

  // An empty picture says that the camera has stopped.
  void Put(const std::shared_ptr<const Picture>& picture, const Lens& lens);

  // Null until the first.
  std::shared_ptr<const Picture> newest() const;
  // From now on, Put compresses each frame too.
  void KeepForRecording();
  // Those since the last call. If nobody calls, only the newest few are kept.
  std::vector<Recordable> TakeRecordable();

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Picture> newest_;
  bool recording_ = false;
  std::vector<Recordable> recordable_;
};

}  // namespace afield
