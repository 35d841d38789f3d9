// The sending half of MatchClient, between a player's devices and the connection.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "afield/sample.h"
#include "io/base/warn.h"

namespace afield {

// Makes a player's samples ready for the server, and holds those that can wait for a connection.
class SampleOutbox {
 public:
  enum class Link : uint8_t { kClear, kCongested, kDown };

  explicit SampleOutbox(Warn tell) : tell_(std::move(tell)) {}

  // `lag` puts the sample's times on the client's own clock. Measurements are dropped unless the
  // link is clear, and presses if it is down: by the time it is back, they would mislead.
  void Add(Sample sample, Duration lag, Link link);
  // A new connection has to be told of every stream. The player is the same, unless none of their
  // samples ever reached the server.
  void DeclareAgain(int player);
  // As many as one message holds.
  std::vector<Sample> TakeBatch();
  bool empty() const { return waiting_.empty(); }

 private:
  struct OwnStream {
    Sample declaration;
    bool has_own_clock = false;
  };

  void TellOnce(const std::string& message);

  Warn tell_;
  std::set<std::string> told_;
  std::map<StreamId, OwnStream> streams_;
  std::vector<Sample> waiting_;
};

}  // namespace afield
