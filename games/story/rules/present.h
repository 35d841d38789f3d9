#pragma once

#include "puppet.h"

namespace afield::story {

// The cast, the props, the other visitors and the subtitles. Its points are the actors as friends,
// the props as pickups, the hiding places as goals and the other places as props.
void PresentStory(const StoryView& view, const Puppet& puppet, const Viewer& viewer, Scene& scene);

}  // namespace afield::story
