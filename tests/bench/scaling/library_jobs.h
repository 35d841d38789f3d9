// What a user's program does with the libraries. The benchmark starts itself for each of these, so
// that their time and memory are those of a whole process, as a command's are.
#pragma once

#include <string>

namespace afield {

// Feeds a whole recording to a TestWorld of the shooter.
bool PlayInTestWorld(const std::string& trace);
// Steps through a recording with the C API, and reads each tick's events.
bool PlayThroughC(const std::string& trace);

}  // namespace afield
