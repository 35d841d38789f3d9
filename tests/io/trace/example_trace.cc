#include "tests/io/trace/example_trace.h"

#include <array>
#include <bit>
#include <type_traits>

#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

// Structured bindings stop compiling when a struct gains a field, so none can be overlooked.
class BitPrinter {
 public:
  template <typename... Ts>
  static std::string Print(const Ts&... values) {
    BitPrinter printer;
    printer.All(values...);
    return printer.text_;
  }

 private:
  template <typename... Ts>
  void All(const Ts&... values) {
    text_ += "(";
    (One(values), ...);
    text_ += ")";
  }

  template <typename T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
  void One(T number) { text_ += Cat(static_cast<int64_t>(number), " "); }
  void One(double real) { text_ += Cat(absl::Hex(std::bit_cast<uint64_t>(real)), "r "); }
  void One(const std::string& text) { text_ += Cat("\"", absl::CHexEscape(text), "\" "); }
  template <typename T>
  void One(const std::optional<T>& value) {
    value ? All(*value) : All();
  }
  template <typename T>
  void One(const std::vector<T>& items) {
    One(items.size());
    for (const T& item : items) One(item);
  }
  void One(const CheckpointGeometry& chunks) {
    for (const auto& [hash, words] : chunks) All(hash, words);
  }
  template <typename... Ts>
  void One(const std::variant<Ts...>& value) {
    std::visit([&](const auto& held) { this->All(value.index(), held); }, value);
  }
  void One(const Value& value) {
    if (value.flag() != nullptr) return All('f', *value.flag());
    if (value.number() != nullptr) return All('n', *value.number());
    if (value.text() != nullptr) return All('t', *value.text());
    if (value.array() != nullptr) return All('a', *value.array());
    if (value.object() != nullptr) return All('o', *value.object());
    All();
  }

#define AFIELD_FIELDS(Type, ...)       \
  void One(const Type& value) {        \
    const auto& [__VA_ARGS__] = value; \
    All(__VA_ARGS__);                  \
  }
  AFIELD_FIELDS(Time, a)
  AFIELD_FIELDS(Vec3, a, b, c)
  AFIELD_FIELDS(Quat, a, b, c, d)
  AFIELD_FIELDS(Pose, a, b)
  AFIELD_FIELDS(Role, a, b)
  AFIELD_FIELDS(Value::Member, a, b)
  AFIELD_FIELDS(StreamDeclaration, a, b, c, d, e)
  AFIELD_FIELDS(GnssFix, a, b, c, d, e, f, g, h, i, j, k)
  AFIELD_FIELDS(PoseSample, a, b, c)
  AFIELD_FIELDS(OrientationSample, a, b)
  AFIELD_FIELDS(ImuSample, a, b, c)
  AFIELD_FIELDS(ButtonEdge, a, b, c)
  AFIELD_FIELDS(AxesSample, a)
  AFIELD_FIELDS(MarkerSighting, a, b, c)
  AFIELD_FIELDS(ScanPatch, a, b, c)
  AFIELD_FIELDS(Command, a, b)
  AFIELD_FIELDS(LinkStatus, a, b)
  AFIELD_FIELDS(GameData, a)
  AFIELD_FIELDS(Sample, a, b, c, d, e)
  AFIELD_FIELDS(EntityId, a, b)
  AFIELD_FIELDS(Participant, a, b, c)
  AFIELD_FIELDS(EventField, a, b)
  AFIELD_FIELDS(Event, a, b, c, d)
  AFIELD_FIELDS(RecordedEvent, a, b)
  AFIELD_FIELDS(HashBatch, a, b, c)
  AFIELD_FIELDS(Checkpoint, a, b, c, d)
  AFIELD_FIELDS(PictureSize, a, b)
  AFIELD_FIELDS(ImagePoint, a, b)
  AFIELD_FIELDS(Lens, a, b, c, d)
  AFIELD_FIELDS(CameraFrame, a, b, c)
#undef AFIELD_FIELDS
  void One(const std::array<double, 5>& reals) {
    for (const double real : reals) One(real);
  }
  void One(const EndOfRun& /*end*/) {}

  std::string text_;
};

Tick TickOf(const TraceRecord& record) {
  if (const auto* sample = std::get_if<Sample>(&record))
    return kExampleRate.TickAt(sample->arrival);
  if (const auto* event = std::get_if<RecordedEvent>(&record)) return event->tick;
  if (const auto* batch = std::get_if<HashBatch>(&record)) return batch->first_tick;
  if (const auto* frame = std::get_if<CameraFrame>(&record)) return frame->tick;
  return std::get<Checkpoint>(record).tick;
}

}  // namespace

TraceHeader ExampleHeader() {
  TraceHeader header{
      .rate = kExampleRate, .revision = {1, 2, 0xfeed}, .writer = "afield test", .synthetic = true};
  header.setup.game = "example";
  header.setup.level["name"] = "yard";
  header.setup.seed = 7;
  return header;
}

uint64_t ExampleHash(Tick tick) { return static_cast<uint64_t>(tick + 1) * 0x9e37'79b9'7f4a'7c15; }

TraceRecords ExampleRun(Tick ticks) {
  TraceRecords records;
  uint64_t sequence = 0;
  for (Tick tick = 0; tick < ticks; ++tick) {
    const auto add = [&](StreamId stream, const Payload& payload) {
      const Time middle = kExampleRate.StartOf(tick) + Milliseconds(50);
      records.emplace_back(Sample{stream, middle, std::nullopt, payload, sequence++});
    };
    if (tick == 0) add(0, StreamDeclaration{.name = "walk.tum"});
    if (tick == 15) add(1, StreamDeclaration{.name = "trigger", .role = {2, "gun"}});
    add(0, PoseSample{.position_m = {static_cast<double>(tick), 0, 1.7}, .orientation = Quat{}});
    const bool fires = tick >= 15 && tick % 10 == 5;
    if (fires) add(1, ButtonEdge{.pressed = true});
    if (tick == ticks - 1) add(0, EndOfRun{});
    if (fires) {
      Event event = Event("fired", {3, 1}).With("weapon", "shotgun");
      event.subject.name = "player2";
      records.emplace_back(RecordedEvent{tick, event});
    }
    records.emplace_back(HashBatch{tick, {ExampleHash(tick)}});
    if (tick % 10 == 9) records.emplace_back(Checkpoint{tick, ExampleHash(tick), {1, 2, 3}});
  }
  return records;
}

absl::Status WriteTrace(const std::string& path, const TraceRecords& records,
                        const TraceHeader& header, const ChunkLimits& limits) {
  AFIELD_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create({path, true}));
  AFIELD_ASSIGN_OR_RETURN(TraceWriter writer, TraceWriter::Create(std::move(file), header, limits));
  for (const TraceRecord& record : records) AFIELD_RETURN_IF_ERROR(writer.Write(record));
  return writer.Close();
}

TraceRecords Drain(TraceCursor& cursor) {
  TraceRecords records;
  while (const TraceRecord* record = cursor.Next()) records.push_back(*record);
  return records;
}

TraceRecords ReadRecords(const TraceReader& reader, const TraceQuery& query) {
  TraceCursor cursor = reader.Read(query);
  return Drain(cursor);
}

std::vector<std::string> Bits(const TraceRecords& records) {
  std::array<std::vector<std::string>, std::variant_size_v<TraceRecord>> by_kind;
  for (const TraceRecord& record : records) {
    std::vector<std::string>& lines = by_kind[record.index()];
    if (const auto* batch = std::get_if<HashBatch>(&record)) {
      Tick tick = batch->first_tick;
      for (const uint64_t hash : batch->hashes)
        lines.push_back(Cat("hash ", tick++, " ", hash % 256));
    } else {
      lines.push_back(BitPrinter::Print(record));
    }
  }
  std::vector<std::string> all;
  for (const auto& lines : by_kind) all.insert(all.end(), lines.begin(), lines.end());
  return all;
}

std::string Bits(const Value& value) { return BitPrinter::Print(value); }

TraceRecords InTicks(const TraceRecords& records, Tick first, Tick end) {
  TraceRecords chosen;
  for (const TraceRecord& record : records) {
    if (TickOf(record) >= first && TickOf(record) < end) chosen.push_back(record);
  }
  return chosen;
}

}  // namespace afield
