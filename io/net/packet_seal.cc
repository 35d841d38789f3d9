#include "io/net/packet_seal.h"

#include <sodium.h>

#include <algorithm>
#include <array>

#include "io/net/transport.h"
#include "io/net/wire_bytes.h"

namespace afield {
namespace {

constexpr size_t kCounterAt = 1 + 8;
constexpr size_t kClearBytes = kCounterAt + 8;
static_assert(PacketSeal::kOverheadBytes == kClearBytes + crypto_aead_chacha20poly1305_IETF_ABYTES);

// Each direction has its own key, so the counter alone never repeats under one.
auto NonceOf(std::string_view datagram) {
  std::array<uint8_t, crypto_aead_chacha20poly1305_IETF_NPUBBYTES> nonce{};
  std::copy_n(WireBytes(datagram) + kCounterAt, 8, nonce.begin());
  return nonce;
}

}  // namespace

std::optional<SessionId> PacketSeal::SessionOf(std::string_view datagram) {
  if (!IsOfKind(datagram, DatagramKind::kSealed) || datagram.size() < kOverheadBytes ||
      datagram.size() > kMaxDatagramBytes) {
    return std::nullopt;
  }
  return WireNumber(datagram.substr(1, 8));
}

void PacketSeal::Seal(std::string_view plain, std::string& datagram) {
  datagram.assign(1, static_cast<char>(DatagramKind::kSealed));
  AppendWireNumber(session_, 8, datagram);
  AppendWireNumber(++sealed_, 8, datagram);
  datagram.resize(plain.size() + kOverheadBytes);
  crypto_aead_chacha20poly1305_ietf_encrypt(
      reinterpret_cast<uint8_t*>(datagram.data()) + kClearBytes, nullptr, WireBytes(plain),
      plain.size(), WireBytes(datagram), kClearBytes, nullptr, NonceOf(datagram).data(),
      sending_.data());
}

bool PacketSeal::Open(std::string_view datagram, std::string& plain) {
  if (SessionOf(datagram) != session_) return false;
  const uint64_t counter = WireNumber(datagram.substr(kCounterAt, 8));
  if (counter <= newest_ && (newest_ - counter >= opened_.size() || opened_[newest_ - counter])) {
    return false;
  }
  plain.resize(datagram.size() - kOverheadBytes);
  if (crypto_aead_chacha20poly1305_ietf_decrypt(
          reinterpret_cast<uint8_t*>(plain.data()), nullptr, nullptr,
          WireBytes(datagram) + kClearBytes, datagram.size() - kClearBytes, WireBytes(datagram),
          kClearBytes, NonceOf(datagram).data(), receiving_.data()) != 0) {
    return false;
  }
  if (counter > newest_) {
    opened_ <<= std::min<uint64_t>(counter - newest_, opened_.size());
    newest_ = counter;
  }
  opened_.set(newest_ - counter);
  return true;
}

}  // namespace afield
