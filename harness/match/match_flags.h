// What `live --serve` and `join` have in common.
#pragma once

#include <string>

#include "harness/console/flags.h"

namespace afield {

struct MatchFlags {
  std::string key_file{};
  std::string evidence_folder = "mismatches";

  void Declare(Flags& flags) {
    flags.Text("--key-file", "FILE", key_file, "The match's shared key. Default: $AFIELD_KEY.");
    flags.Text("--evidence", "FOLDER", evidence_folder,
               "Where to save the state if machines disagree. Default: mismatches.");
  }
};

}  // namespace afield
