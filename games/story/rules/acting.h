// Following a role: breaking its tasks down as they come, and finding another way when one fails.
#pragma once

#include "state.h"

namespace afield::story {

// Puts the cast and the props on their marks, as at the start.
void RaiseCurtain(const Play& play);

// Lets every actor look, plan and act, and ends the story when all have finished. Once a beat.
void PlayBeat(const Play& play);

}  // namespace afield::story
