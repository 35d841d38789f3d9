// One sample as a FlatBuffers table, for packets and for the samples that a batch cannot pack. Only
// MessageEncoder and MessageDecoder use it.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <variant>

#include "afield/sample.h"
#include "io/trace/codec/fields.h"
#include "roster_generated.h"
#include "sample_generated.h"

namespace afield {

// The field of trace::Sample that holds each alternative of Payload.
inline constexpr std::array<flatbuffers::voffset_t, std::variant_size_v<Payload>> kPayloadFields{
    trace::Sample::VT_DECLARATION, trace::Sample::VT_FIX,    trace::Sample::VT_POSE,
    trace::Sample::VT_ORIENTATION, trace::Sample::VT_IMU,    trace::Sample::VT_BUTTON,
    trace::Sample::VT_AXES,        trace::Sample::VT_MARKER, trace::Sample::VT_SCAN,
    trace::Sample::VT_COMMAND,     trace::Sample::VT_LINK,   trace::Sample::VT_GAME_DATA,
    trace::Sample::VT_END_OF_RUN};
static_assert(kPayloadFields.back() != 0, "Every payload needs a field.");

Offset<trace::Sample> EncodeSample(Builder& builder, const Sample& sample);
// The sample must be a declaration.
Offset<trace::RosterEntry> EncodeRosterEntry(Builder& builder, const Sample& sample);

// Which alternative of Payload it holds. Nothing if it holds none that this version knows.
std::optional<size_t> PayloadIndexOf(const trace::Sample& in);
// These reuse the memory of `out`, and are false for a role, enum or JSON that is not valid.
[[nodiscard]] bool DecodeSample(const trace::Sample& in, size_t payload_index, TextBudget& budget,
                                Sample& out);
[[nodiscard]] bool DecodeRosterEntry(const trace::RosterEntry& in, TextBudget& budget, Sample& out);

}  // namespace afield
