// What a visitor sees of a story: the cast as jointed figures, the props and the subtitles.
#pragma once

#include "state.h"

namespace afield::story {

// A jointed figure of simple solids, which walks, talks, carries and gestures.
class Puppet {
 public:
  Puppet();

  void Draw(const ActorDef& def, const Actor& actor, bool carries, Time now, Scene& scene) const;
  // For a visitor, as others see them.
  void DrawGuest(const Visitor& visitor, const Pose& head, Scene& scene) const;

 private:
  Shape leg_, shoe_, hips_, trunk_, upper_arm_, forearm_;
  Shape head_, hair_, whites_, pupils_, mouth_, open_mouth_, balloon_;
};

// The cast, the props, the other visitors and the subtitles. Its points are the actors as friends,
// the props as pickups, the hiding places as goals and the other places as props.
void PresentStory(const StoryView& view, const Puppet& puppet, const Viewer& viewer, Scene& scene);

}  // namespace afield::story
