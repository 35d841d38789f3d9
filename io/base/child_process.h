#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace afield {

// What `work` returns when a forked copy of this process calls it. Null if that crashes, uses more
// than `cpu_limit_s` or 4 GiB, or cannot be started.
std::optional<std::string> InChildProcess(const std::function<std::string()>& work,
                                          uint64_t cpu_limit_s);

}  // namespace afield
