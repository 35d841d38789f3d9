// What the two codecs share. Only they may include it, since it needs the generated header.
#pragma once

#include <cstring>
#include <string_view>
#include <vector>

#include "io/net/wire_bytes.h"
#include "wire_generated.h"

namespace afield {

// The table in a copy of `bytes`, or null if the verifier finds any fault with it.
template <typename Root>
const Root* VerifiedWireTable(std::string_view bytes, std::vector<uint64_t>& aligned) {
  constexpr uint32_t kMaxDepth = 8;
  if (bytes.size() < sizeof(uint64_t) || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return nullptr;
  aligned.resize(bytes.size() / sizeof(uint64_t) + 1);
  std::memcpy(aligned.data(), bytes.data(), bytes.size());
  flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(aligned.data()), bytes.size(),
                                 kMaxDepth, static_cast<uint32_t>(aligned.size()));
  return verifier.VerifyBuffer<Root>(nullptr) ? flatbuffers::GetRoot<Root>(aligned.data())
                                              : nullptr;
}

inline std::string_view WireText(const flatbuffers::Vector<uint8_t>* field) {
  return field == nullptr ? std::string_view() : WireText({field->data(), field->size()});
}

inline flatbuffers::Offset<flatbuffers::Vector<uint8_t>> WireField(
    flatbuffers::FlatBufferBuilder& builder, std::string_view bytes) {
  return builder.CreateVector(WireBytes(bytes.empty() ? "" : bytes), bytes.size());
}

inline std::string_view FinishedBytes(const flatbuffers::FlatBufferBuilder& builder) {
  return WireText({builder.GetBufferPointer(), builder.GetSize()});
}

}  // namespace afield
