#pragma once

#include <optional>
#include <string>
#include <vector>

#include "known_names.h"
#include "script.h"

namespace afield::stage {

// The five classes that every other extends, in the order of Category.
std::vector<ObjectClass> CategoryClasses();

// Overwrites the properties that a class or entity gives. Those of other categories are not keys.
void ReadProperties(const ValueReader& in, const std::vector<std::string>& states,
                    const KnownNames& known, Properties& properties);

// What an object with these properties still lacks, as the end of an error message.
std::optional<std::string> FindGap(const Properties& properties);

}  // namespace afield::stage
