// Deciding whether a new trace may take the place of a file. A trace says in its header where it
// came from, so the answer is the same for a copy of it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "io/base/output_file.h"

namespace afield {

// Of the size and both ends of each file, or of each file in a folder. It changes when a logger
// reuses a name. Relative paths start from `folder`.
uint32_t DigestOfRecordings(std::span<const std::string> paths, const std::string& folder = "");

// Refuses a name with the extension of another format, such as walk.csv, unless a trace already has
// it.
absl::Status CheckTraceName(const std::string& path);

// Without `force`, it replaces only a trace that can be made again: a synthetic one, or one whose
// recordings are still there as they were. It never replaces one of `inputs`.
absl::StatusOr<OutputFile> CreateTraceFile(const Output& output,
                                           std::span<const std::string> inputs);

}  // namespace afield
