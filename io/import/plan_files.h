#pragma once

#include <vector>

#include "io/import/file_plan.h"
#include "io/import/import.h"

namespace afield {

// Plans every file, and gives each option to the files that it is meant for.
absl::StatusOr<std::vector<FilePlan>> PlanFiles(const ImportOptions& options, const Value& rig,
                                                const Warn& warn);

}  // namespace afield
