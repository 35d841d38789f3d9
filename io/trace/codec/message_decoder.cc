#include "io/trace/codec/message_decoder.h"

#include <bit>
#include <cstring>

#include "batch_generated.h"
#include "camera_frame_generated.h"
#include "checkpoint_generated.h"
#include "event_generated.h"
#include "hash_batch_generated.h"
#include "header_generated.h"
#include "io/trace/codec/json_codec.h"
#include "io/trace/codec/sample_codec.h"
#include "io/trace/mcap/mcap_bytes.h"

namespace afield {
namespace {

std::vector<std::string> DecodeTexts(const flatbuffers::Vector<Offset<flatbuffers::String>>* in,
                                     TextBudget& budget) {
  std::vector<std::string> texts;
  for (uint32_t i = 0; i < SizeOfField(in); ++i) texts.emplace_back(budget.Take(in->Get(i)));
  return texts;
}

void DecodeParticipant(const trace::Participant* in, TextBudget& budget, Participant& out) {
  out.id = in == nullptr ? EntityId{} : EntityId{in->index(), in->generation()};
  out.name = budget.Take(in == nullptr ? nullptr : in->name());
}

bool DecodeEventField(const trace::EventField& in, TextBudget& budget, EventField& out) {
  out.name = budget.Take(in.name());
  if (const std::optional<bool> flag = in.flag()) {
    out.value = *flag;
  } else if (const std::optional<int64_t> integer = in.integer()) {
    out.value = *integer;
  } else if (const std::optional<double> real = in.real()) {
    out.value = *real;
  } else if (in.text() != nullptr) {
    out.value = std::string(budget.Take(in.text()));
  } else if (in.vector() != nullptr) {
    out.value = FromField(in.vector());
  } else {
    return false;
  }
  return budget.ok();
}

bool DecodeRecordedEvent(const trace::Event& in, TextBudget& budget, RecordedEvent& out) {
  auto& [tick, event] = out;
  tick = in.tick();
  event.name = budget.Take(in.name());
  DecodeParticipant(in.subject(), budget, event.subject);
  DecodeParticipant(in.object(), budget, event.object);
  event.fields.resize(SizeOfField(in.fields()));
  for (uint32_t i = 0; i < event.fields.size(); ++i) {
    if (!DecodeEventField(*in.fields()->Get(i), budget, event.fields[i])) return false;
  }
  return budget.ok();
}

bool DecodePackedSamples(const trace::Batch& in, PackedSamples& out) {
  if (in.sample_count() > kMaxRecordsInBatch || SizeOfField(in.series()) > kMaxSeriesInBatch) {
    return false;
  }
  out.first_sequence = in.first_sequence();
  out.count = in.sample_count();
  out.columns = {};
  if (const auto* columns = in.columns()) {
    out.columns = {reinterpret_cast<const char*>(columns->data()), columns->size()};
  }
  out.series.resize(SizeOfField(in.series()));
  for (uint32_t i = 0; i < out.series.size(); ++i) {
    const trace::Series& series = *in.series()->Get(i);
    const std::string_view label = FromField(series.label());
    if (label.size() > kMaxSeriesLabelBytes) return false;
    out.series[i] = {series.stream(), static_cast<SeriesKind>(series.kind()), series.flags(),
                     std::string(label)};
  }
  return true;
}

bool DecodeTags(const trace::Batch& in, HashBatch& out) {
  out.hashes.clear();
  const std::optional<uint64_t> last_hash = in.last_hash();
  const size_t bytes = SizeOfField(in.tags());
  if (!last_hash) return bytes == 0;
  const size_t width = in.tag_bytes();
  if (!std::has_single_bit(width) || width > sizeof(uint64_t) || bytes % width != 0 ||
      bytes / width >= kMaxRecordsInBatch) {
    return false;
  }
  out.first_tick = in.first_tick();
  out.tag_bits = 8 * in.tag_bytes();
  out.hashes.resize(bytes / width);
  const uint8_t* byte = bytes == 0 ? nullptr : in.tags()->data();
  for (uint64_t& hash : out.hashes) {
    for (size_t i = 0; i < width; ++i) hash |= uint64_t{*byte++} << (8 * i);
  }
  out.hashes.push_back(*last_hash);
  return true;
}

}  // namespace

template <typename Root>
const Root* MessageDecoder::Verified(std::string_view data, const char* identifier) {
  constexpr size_t kLeastBytes = 12;
  if (data.size() < kLeastBytes || data.size() > kMaxMcapBlockBytes) {
    return nullptr;
  }
  const size_t words = data.size() / sizeof(uint64_t) + 1;
  if (aligned_.size() < words) aligned_.resize(words);
  std::memcpy(aligned_.data(), data.data(), data.size());
  // A table and the offset that points to it take eight bytes, unless tables are shared.
  constexpr uint32_t kMaxDepth = 16;
  flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(aligned_.data()), data.size(),
                                 kMaxDepth, static_cast<uint32_t>(words));
  return verifier.VerifyBuffer<Root>(identifier) ? flatbuffers::GetRoot<Root>(aligned_.data())
                                                 : nullptr;
}

std::optional<TraceHeader> MessageDecoder::DecodeHeader(std::string_view data) {
  const auto* in = Verified<trace::Header>(data, trace::HeaderIdentifier());
  if (in == nullptr) return std::nullopt;
  TraceHeader header{.format_version = in->format_version()};
  if (header.format_version > kTraceFormatVersion) return header;
  TextBudget budget(data.size());
  header.setup.game = FromField(in->game());
  header.setup.seed = in->seed();
  header.rate.hz = in->rate_hz();
  if (const trace::Revision* revision = in->revision()) {
    header.revision = {revision->engine(), revision->game(), revision->layout()};
  }
  header.writer = FromField(in->writer());
  header.command = DecodeTexts(in->command(), budget);
  header.synthetic = in->synthetic();
  header.recovered_from = DecodeTexts(in->recovered_from(), budget);
  header.made_from = DecodeTexts(in->made_from(), budget);
  header.made_from_digest = in->made_from_digest();
  if (!DecodeJson(in->content(), budget, header.setup.content) ||
      !DecodeJson(in->level(), budget, header.setup.level) ||
      !DecodeJson(in->rig(), budget, header.setup.rig) || !budget.ok() ||
      header.format_version == 0 || header.rate.hz < 1 || header.rate.hz > kMaxTraceRateHz) {
    return std::nullopt;
  }
  return header;
}

std::optional<Roster> MessageDecoder::DecodeRoster(std::string_view data) {
  const auto* in = Verified<trace::Roster>(data, trace::RosterIdentifier());
  if (in == nullptr || SizeOfField(in->streams()) > kMaxTraceStreams) return std::nullopt;
  Roster roster{std::vector<Sample>(SizeOfField(in->streams())), in->closes_run(), in->declares()};
  if (roster.declares && (roster.declarations.size() != 1 || roster.closes_run))
    return std::nullopt;
  TextBudget budget(data.size());
  for (uint32_t i = 0; i < roster.declarations.size(); ++i) {
    if (!DecodeRosterEntry(*in->streams()->Get(i), budget, roster.declarations[i]))
      return std::nullopt;
  }
  return roster;
}

const Batch* MessageDecoder::DecodeBatch(std::string_view data, bool with_events) {
  const auto* in = Verified<trace::Batch>(data, trace::BatchIdentifier());
  if (in == nullptr || SizeOfField(in->events()) > kMaxRecordsInBatch ||
      !DecodePackedSamples(*in, batch_.samples) || !DecodeTags(*in, batch_.hashes)) {
    return nullptr;
  }
  batch_.begin = {in->begin_ns()};
  batch_.ends_with_sample = in->ends_with_sample();
  batch_.events.resize(with_events ? SizeOfField(in->events()) : 0);
  TextBudget budget(data.size());
  for (uint32_t i = 0; i < batch_.events.size(); ++i) {
    if (!DecodeRecordedEvent(*in->events()->Get(i), budget, batch_.events[i])) return nullptr;
  }
  return &batch_;
}

const TraceRecord* MessageDecoder::DecodeSample(std::string_view data) {
  const auto* in = Verified<trace::Sample>(data, trace::SampleIdentifier());
  const std::optional<size_t> index = in == nullptr ? std::nullopt : PayloadIndexOf(*in);
  if (!index) return nullptr;
  TraceRecord& record = samples_[*index];
  TextBudget budget(data.size());
  return afield::DecodeSample(*in, *index, budget, std::get<Sample>(record)) ? &record : nullptr;
}

const TraceRecord* MessageDecoder::DecodeEvent(std::string_view data) {
  const auto* in = Verified<trace::Event>(data, trace::EventIdentifier());
  if (in == nullptr) return nullptr;
  TextBudget budget(data.size());
  return DecodeRecordedEvent(*in, budget, std::get<RecordedEvent>(event_)) ? &event_ : nullptr;
}

const TraceRecord* MessageDecoder::DecodeHashBatch(std::string_view data) {
  const auto* in = Verified<trace::HashBatch>(data, trace::HashBatchIdentifier());
  if (in == nullptr || SizeOfField(in->hashes()) == 0) return nullptr;
  auto& batch = std::get<HashBatch>(hashes_);
  batch.first_tick = in->first_tick();
  CopyField(in->hashes(), batch.hashes);
  return &hashes_;
}

const TraceRecord* MessageDecoder::DecodeCheckpoint(std::string_view data) {
  const auto* in = Verified<trace::Checkpoint>(data, trace::CheckpointIdentifier());
  if (in == nullptr) return nullptr;
  auto& checkpoint = std::get<Checkpoint>(checkpoint_);
  checkpoint.tick = in->tick();
  checkpoint.hash = in->hash();
  CopyField(in->state(), checkpoint.state);
  checkpoint.geometry.clear();
  size_t words = 0;
  for (uint32_t i = 0; i < SizeOfField(in->geometry()); ++i) {
    const trace::StoredChunk& chunk = *in->geometry()->Get(i);
    // They may all point to one long vector.
    words += SizeOfField(chunk.contents());
    if (words > data.size() / sizeof(uint64_t)) return nullptr;
    CopyField(chunk.contents(), checkpoint.geometry[chunk.hash()]);
  }
  return &checkpoint_;
}

const TraceRecord* MessageDecoder::DecodeFrame(std::string_view data) {
  const auto* in = Verified<trace::CameraFrame>(data, trace::CameraFrameIdentifier());
  if (in == nullptr || in->lens() == nullptr) return nullptr;
  auto& frame = std::get<CameraFrame>(frame_);
  const trace::Lens& lens = *in->lens();
  frame.tick = in->tick();
  frame.lens = {{lens.width_px(), lens.height_px()},
                {lens.fx_px(), lens.fy_px()},
                {lens.cx_px(), lens.cy_px()},
                {lens.k1(), lens.k2(), lens.p1(), lens.p2(), lens.k3()}};
  CopyField(in->jpeg(), frame.jpeg);
  return &frame_;
}

}  // namespace afield
