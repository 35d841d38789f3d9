#include "io/net/access_key.h"

#include <sodium.h>

#include <cstdlib>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/base/text_encoding.h"
#include "io/net/wire_bytes.h"

namespace afield {
namespace {

constexpr size_t kMaxKeyFileBytes = 64 << 10;
constexpr size_t kShortestSoundKey = 16;
constexpr std::string_view kMakeKey = "head -c 24 /dev/urandom | base64 > match.key";

// It fails only if the system has no source of randomness, and then nothing here is safe.
void StartSodium() {
  if (sodium_init() < 0) std::abort();
}

absl::StatusOr<std::string> ReadKeyFile(const std::string& path, const Warn& warn) {
  namespace fs = std::filesystem;
  AFIELD_ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(path, kMaxKeyFileBytes));
  std::error_code unknown;
  if ((fs::status(path, unknown).permissions() & fs::perms::others_read) != fs::perms::none) {
    warn(Cat(path, ": every user of this machine can read the key. Run chmod 600 on it."));
  }
  return ToUtf8(bytes);
}

}  // namespace

Secret RandomSecret() {
  StartSodium();
  Secret secret;
  randombytes_buf(secret.data(), secret.size());
  return secret;
}

Secret DeriveSecret(const Secret& key, std::string_view purpose, std::string_view data) {
  StartSodium();
  const std::string message = Cat("afield ", purpose, "\n", data);
  Secret secret;
  crypto_generichash(secret.data(), secret.size(), WireBytes(message), message.size(), key.data(),
                     key.size());
  return secret;
}

absl::StatusOr<AccessKey> AccessKey::FromText(std::string_view text) {
  // Every machine must reach the same secret before any has spoken, so the salt is fixed.
  constexpr std::string_view kSalt = "afield match key";
  static_assert(kSalt.size() == crypto_pwhash_SALTBYTES);
  constexpr uint64_t kPasses = 2;
  constexpr size_t kMemoryBytes = 64 << 20;
  StartSodium();
  AccessKey key;
  if (crypto_pwhash(key.secret.data(), key.secret.size(), text.data(), text.size(),
                    WireBytes(kSalt), kPasses, kMemoryBytes, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return absl::ResourceExhaustedError("Reading the key needs 64 MB of memory. Free some.");
  }
  return key;
}

absl::StatusOr<AccessKey> AccessKey::Load(const std::string& path, const Warn& warn) {
  const char* const variable = std::getenv("AFIELD_KEY");
  std::string text = variable == nullptr ? "" : variable;
  if (!path.empty()) {
    AFIELD_ASSIGN_OR_RETURN(text, ReadKeyFile(path, warn));
  } else if (text.empty()) {
    return AccessKey{};
  }
  const std::string origin = path.empty() ? "$AFIELD_KEY" : path;
  absl::StripAsciiWhitespace(&text);
  if (text.empty()) return BadInput(origin, ": the key is blank. To make one: ", kMakeKey);
  if (text.size() < kShortestSoundKey) {
    warn(Cat(origin, ": a key this short can be guessed by anyone who overhears a join. ",
             "To make a better one: ", kMakeKey));
  }
  return FromText(text);
}

}  // namespace afield
