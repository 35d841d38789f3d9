// The rate limiter for what a connection sends and a server accepts.
#pragma once

#include <algorithm>
#include <optional>

#include "afield/time.h"

namespace afield {

// Allows a steady rate, and a burst after a rest. It starts full.
class TokenBucket {
 public:
  TokenBucket(double per_s, double burst) : per_s_(per_s), burst_(burst), tokens_(burst) {}

  // Takes all that is asked for, or nothing.
  bool Take(Time now, double tokens = 1) {
    if (filled_) tokens_ = std::min(burst_, tokens_ + (now - *filled_).seconds() * per_s_);
    filled_ = now;
    if (tokens_ < tokens) return false;
    tokens_ -= tokens;
    return true;
  }

 private:
  double per_s_;
  double burst_;
  double tokens_;
  std::optional<Time> filled_;
};

}  // namespace afield
