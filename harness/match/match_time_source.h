#pragma once

#include <memory>

#include "afield/source.h"
#include "io/net/match_client.h"

namespace afield {

// For a source whose samples are stamped by a clock of this machine's, as devices' are. It puts
// them on the client's now(). `epoch` is what the client's clock read when that one read zero.
std::unique_ptr<Source> InMatchTime(std::unique_ptr<Source> source, const MatchClient& client,
                                    Time epoch);

}  // namespace afield
