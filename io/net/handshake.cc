#include "io/net/handshake.h"

#include <sodium.h>

#include "afield/text.h"
#include "io/net/transport.h"
#include "io/net/wire_bytes.h"

namespace afield {
namespace {

constexpr size_t kKeyBytes = std::tuple_size_v<Secret>;
constexpr size_t kHelloKeyAt = 2;
constexpr size_t kHelloBytes = kHelloKeyAt + 2 * kKeyBytes;
constexpr size_t kAfterSession = 1 + 8;
constexpr size_t kChallengeBytes = kAfterSession + kKeyBytes + 8 + kKeyBytes;
constexpr size_t kRebuffBytes = kAfterSession + 2;
static_assert(kKeyBytes == crypto_kx_PUBLICKEYBYTES);
static_assert(kKeyBytes == crypto_kx_SESSIONKEYBYTES);

void MakeKeyPair(Secret& public_key, Secret& secret_key) {
  crypto_kx_seed_keypair(public_key.data(), secret_key.data(), RandomSecret().data());
}

// `before` is the datagram that this one answers.
void Sign(const AccessKey& key, std::string_view before, std::string& datagram) {
  datagram += WireText(DeriveSecret(key.secret, "handshake", Cat(before, datagram)));
}

bool IsSigned(const AccessKey& key, std::string_view before, std::string_view datagram) {
  const size_t body = datagram.size() - kKeyBytes;
  const Secret hash = DeriveSecret(key.secret, "handshake", Cat(before, datagram.substr(0, body)));
  return crypto_verify_32(hash.data(), WireBytes(datagram) + body) == 0;
}

PacketSeal SealOf(const AccessKey& key, SessionId session, const Secret& receiving,
                  const Secret& sending) {
  return {session, DeriveSecret(key.secret, "seal", WireText(receiving)),
          DeriveSecret(key.secret, "seal", WireText(sending))};
}

std::string ReplyHead(DatagramKind kind, SessionId session) {
  std::string head(1, static_cast<char>(kind));
  AppendWireNumber(session, 8, head);
  return head;
}

absl::Status ExplainRebuff(const AccessKey& key, int server_version, bool server_has_key) {
  if (server_version != kProtocolVersion) {
    return absl::FailedPreconditionError(
        Cat("the server speaks version ", server_version, " of the protocol, and this program ",
            int{kProtocolVersion}, ". Run the same revision on both machines."));
  }
  if (!server_has_key) {
    return absl::PermissionDeniedError(
        "wrong key: the server has none. Give it the same key, or leave out $AFIELD_KEY and "
        "--key-file here.");
  }
  return absl::PermissionDeniedError(
      Cat(key.present() ? "wrong key: the server refused it." : "the server needs a key.",
          " Give the server's own, in $AFIELD_KEY or with --key-file."));
}

}  // namespace

ClientHandshake::ClientHandshake(const AccessKey& key) : key_(key) {
  MakeKeyPair(public_key_, secret_key_);
  hello_ = {static_cast<char>(DatagramKind::kHello), static_cast<char>(kProtocolVersion)};
  hello_ += WireText(public_key_);
  Sign(key_, "", hello_);
}

absl::StatusOr<std::optional<HandshakeResult>> ClientHandshake::Take(
    std::string_view datagram) const {
  const SessionId session = WireNumber(WireText(public_key_).substr(0, 8));
  if (datagram.size() == kRebuffBytes &&
      datagram.starts_with(ReplyHead(DatagramKind::kRebuff, session))) {
    return ExplainRebuff(key_, WireBytes(datagram)[kAfterSession], datagram.back() != 0);
  }
  Secret receiving;
  Secret sending;
  if (datagram.size() != kChallengeBytes ||
      !datagram.starts_with(ReplyHead(DatagramKind::kChallenge, session)) ||
      !IsSigned(key_, hello_, datagram) ||
      crypto_kx_client_session_keys(receiving.data(), sending.data(), public_key_.data(),
                                    secret_key_.data(), WireBytes(datagram) + kAfterSession) != 0) {
    return std::optional<HandshakeResult>();
  }
  return std::optional(HandshakeResult{SealOf(key_, session, receiving, sending),
                                       WireNumber(datagram.substr(kAfterSession + kKeyBytes, 8))});
}

std::optional<SessionId> SessionOfHello(std::string_view datagram) {
  if (!IsOfKind(datagram, DatagramKind::kHello) || datagram.size() < kRebuffBytes ||
      datagram.size() > kMaxDatagramBytes ||
      (WireBytes(datagram)[1] == kProtocolVersion && datagram.size() != kHelloBytes)) {
    return std::nullopt;
  }
  return WireNumber(datagram.substr(kHelloKeyAt, 8));
}

HelloAnswer AnswerHello(const AccessKey& key, uint64_t match, std::string_view hello) {
  const SessionId session = WireNumber(hello.substr(kHelloKeyAt, 8));
  const auto rebuff = [&](const std::string& cause) {
    std::string reply = ReplyHead(DatagramKind::kRebuff, session);
    reply += {static_cast<char>(kProtocolVersion), static_cast<char>(key.present())};
    return HelloAnswer{std::move(reply), absl::PermissionDeniedError(cause)};
  };
  if (const int version = WireBytes(hello)[1]; version != kProtocolVersion) {
    return rebuff(Cat("it speaks version ", version, " of the protocol"));
  }
  if (!IsSigned(key, "", hello)) return rebuff("it has the wrong key");

  Secret public_key;
  Secret secret_key;
  Secret receiving;
  Secret sending;
  MakeKeyPair(public_key, secret_key);
  if (crypto_kx_server_session_keys(receiving.data(), sending.data(), public_key.data(),
                                    secret_key.data(), WireBytes(hello) + kHelloKeyAt) != 0) {
    return rebuff("its public key is unsound");
  }
  std::string reply = ReplyHead(DatagramKind::kChallenge, session);
  reply += WireText(public_key);
  AppendWireNumber(match, 8, reply);
  Sign(key, hello, reply);
  return {std::move(reply), SealOf(key, session, receiving, sending)};
}

}  // namespace afield
