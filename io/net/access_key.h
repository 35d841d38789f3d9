// The shared key that admits a machine to a match, and the secrets that are derived from it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/base/warn.h"

namespace afield {

using Secret = std::array<uint8_t, 32>;

Secret RandomSecret();
// A keyed BLAKE2b hash. `purpose` keeps one use's results from serving another.
Secret DeriveSecret(const Secret& key, std::string_view purpose, std::string_view data);

// What the machines of a match share. The default is no key, which only loopback allows.
struct AccessKey {
  Secret secret{};

  // Stretches the text with Argon2id, which makes each guess at it slow.
  static absl::StatusOr<AccessKey> FromText(std::string_view text);
  // From the file or, if `path` is empty, from $AFIELD_KEY. With neither, it is no key. White
  // space around the text does not count.
  static absl::StatusOr<AccessKey> Load(const std::string& path, const Warn& warn);

  bool present() const { return secret != Secret{}; }
};

}  // namespace afield
