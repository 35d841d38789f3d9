// Reads the "role" that scenario sources share.
#pragma once

#include "afield/role.h"
#include "afield/value.h"

namespace afield {

// The first player's head if it is missing.
inline Role ReadRole(const ValueReader& in) {
  const absl::StatusOr<Role> role = Role::Parse(in.TextOr("head"));
  if (!role.ok()) in.Fail(std::string(role.status().message()));
  return role.value_or(Role{});
}

}  // namespace afield
