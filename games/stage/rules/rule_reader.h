#pragma once

#include <string>

#include "known_names.h"
#include "script.h"

namespace afield::stage {

Filter ReadFilter(const ValueReader& in, const KnownNames& known);

// `script` needs its classes, and need not outlive the rule.
Rule ReadRule(const ValueReader& in, const std::string& object_class, const KnownNames& known,
              const Script& script);

}  // namespace afield::stage
