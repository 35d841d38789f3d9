// Turns the viewing flags that `live`, `view` and `render` share into a renderer's Look.
#pragma once

#include "absl/status/statusor.h"
#include "afield/simulation.h"
#include "harness/live/viewing/view_options.h"
#include "io/frontend/draw/renderer.h"

namespace afield {

// The display that the options name, with the rest of them laid over it. Its size is left missing
// if neither it, its lens nor the options give one.
absl::StatusOr<frontend::Look> LookFor(const ViewOptions& options, bool has_video);

// For when nothing else gives a size.
PictureSize DefaultSize(const frontend::Display& display, PictureSize of_one_eye = {800, 600});

// Of a setup that a simulation has accepted.
std::vector<LevelAsset> AssetsOf(const RunSetup& setup);

}  // namespace afield
