// Early returns for absl::Status and absl::StatusOr.
#pragma once

#include <utility>

#include "absl/status/status.h"

#define AFIELD_RETURN_IF_ERROR(expression)                                  \
  do {                                                                      \
    if (::absl::Status afield_status = (expression); !afield_status.ok()) { \
      return afield_status;                                                 \
    }                                                                       \
  } while (false)

// AFIELD_ASSIGN_OR_RETURN(const Value level, ReadJsonFile(path));
#define AFIELD_ASSIGN_OR_RETURN(target, expression) \
  AFIELD_ASSIGN_THROUGH(AFIELD_JOIN(afield_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define AFIELD_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                             \
  if (!result.ok()) return std::move(result).status();    \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define AFIELD_JOIN(a, b) AFIELD_JOIN_EXPANDED(a, b)
#define AFIELD_JOIN_EXPANDED(a, b) a##b
