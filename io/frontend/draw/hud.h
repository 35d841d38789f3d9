// The status bar, messages, crosshair and the gun radar's frame.
#pragma once

#include <string>
#include <vector>

#include "io/frontend/draw/sheet.h"
#include "io/frontend/draw/snapshot.h"

namespace afield::frontend {

// Within a pane of that size.
Rectangle RadarRectangle(PictureSize pane);

// Position, heading and tracking, as the status bar words them.
std::vector<std::string> DescribeTracking(const Readout& readout);

// A pane that is not on the first screen gets only the crosshair.
Sheet HudFor(const Snapshot& snapshot, const Pane& pane);

}  // namespace afield::frontend
