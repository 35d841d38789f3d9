// The actions that a rule in JSON can do, each in terms of the public Stage.
#pragma once

#include <functional>
#include <string>

#include "known_names.h"
#include "script.h"

namespace afield::stage {

struct ActionContext {
  const KnownNames& known;
  const Script& script;
  const std::string& object_class;  // Whose rule it is.
};

Mode ReadMode(const ValueReader& in);

std::function<void(Stage&, const Notice&)> ReadActions(const ValueReader& in,
                                                       const ActionContext& context);

}  // namespace afield::stage
