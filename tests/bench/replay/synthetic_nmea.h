// A synthetic GPS log of any length.
#pragma once

#include <string>

namespace afield {

// A walk round a circle of 100 m radius at 10 Hz, with the satellite lists that make up most of a
// real log. It may last up to a day.
void WriteSyntheticNmea(const std::string& path, int duration_s);

}  // namespace afield
