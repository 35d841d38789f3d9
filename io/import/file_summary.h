#pragma once

#include "io/import/file_plan.h"
#include "io/import/import.h"

namespace afield {

// What the file was taken to be. `extent` is on its own clock.
ImportedFile SummariseFile(const FilePlan& plan, const TimeSpan& extent);

}  // namespace afield
