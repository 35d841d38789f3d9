// What one frame of 640 by 480 costs. It is a rendered tag under noise, which is what makes a
// search slow. The baseline is copying the frame.
#include <benchmark/benchmark.h>

#include "io/devices/camera/tag_detector.h"
#include "io/video/jpeg.h"
#include "tests/io/devices/camera/tag_scene.h"

namespace afield {
namespace {

const Picture& NoisyFrame() {
  static const Picture kFrame = TagScene{.noise = 3}.Draw();
  return kFrame;
}

void BaselineCopy(benchmark::State& state) {
  const Picture& frame = NoisyFrame();
  while (state.KeepRunning()) {
    Picture copy = frame;
    benchmark::DoNotOptimize(copy.rgb.data());
    benchmark::ClobberMemory();
  }
}

void SeekTags(benchmark::State& state) {
  const Picture& frame = NoisyFrame();
  TagDetector detector("tag36h11");
  const Lens lens = Lens::Pinhole(frame.size, Radians(TagScene{}.fov_deg()));
  while (state.KeepRunning()) {
    const std::vector<DetectedTag> tags = detector.Detect(frame, static_cast<int>(state.range()));
    if (tags.size() != 1 || !SightingOf(tags[0], frame.size, lens, 0.1)) {
      return state.SkipWithError("The tag was not seen.");
    }
  }
}

void Compress(benchmark::State& state) {
  const Picture& frame = NoisyFrame();
  while (state.KeepRunning()) benchmark::DoNotOptimize(EncodeJpeg(frame));
}

BENCHMARK(BaselineCopy)->Unit(benchmark::kMillisecond);
BENCHMARK(SeekTags)->ArgName("shrink")->Arg(1)->Arg(2)->Unit(benchmark::kMillisecond);
BENCHMARK(Compress)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace afield
