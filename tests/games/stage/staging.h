#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/core/events/entities.h"
#include "tests/core/events/studio.h"

namespace afield {

// A weightless level with the events "ping" and "pong", and a class "thing": a ball 10 cm across,
// with the states "new" and "used" and these rules. `classes` adds more, after a comma.
inline std::string Staging(std::string_view rules, const std::vector<std::string>& entities,
                           std::string_view classes = "", std::string_view settings = "") {
  return Cat(
      R"("settings": {"events": ["ping", "pong"], "classes": {"thing": {"extends": "actor", )",
      SphereShape(0.05), R"(, "states": ["new", "used"], "rules": [)", rules, "]}", classes, "}",
      settings, "}, ", InSpace(entities));
}

}  // namespace afield
