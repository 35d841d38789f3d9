#pragma once

#include "afield/state.h"

namespace afield {

// A checkpoint comes from a file or a server, and may hold anything. Call this from a Visit that
// has been given values that it could not have saved, such as an index out of range. The restore
// then fails, once the remaining fields have been listed. In any other visit it does nothing.
void RefuseRestoredState(StateVisitor& state);

}  // namespace afield
