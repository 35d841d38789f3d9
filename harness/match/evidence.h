// What each side writes down when their hashes differ. The two files are made to be read by diff.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "afield/simulation.h"
#include "io/base/warn.h"

namespace afield {

// Each side writes up no more mismatches than this in a match.
inline constexpr int kMaxEvidenceFiles = 8;

// The hash, samples, events and every field of the state, after the tick that took `samples`.
std::string DescribeEvidence(const Simulation& simulation, std::span<const Sample> samples);

// Writes "mismatch-TICK-SIDE.txt", with a number before the dot if that holds something else.
// Tells where, or why not. Does nothing if `folder` is empty.
void SaveEvidence(const std::string& folder, Tick tick, std::string_view side,
                  std::string_view text, const Warn& tell);

}  // namespace afield
