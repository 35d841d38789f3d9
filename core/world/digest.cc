#include "core/world/digest.h"

#include <type_traits>

#include "core/base/state_visitors.h"
#include "core/base/words.h"

namespace afield {
namespace {

// Payloads are taken apart by structured bindings, so that a new field cannot be forgotten here.
class Digest {
 public:
  explicit Digest(std::vector<uint64_t>& words)
      : words_(words), writer_(StateWriter::Scope::kAll, words) {}

  template <typename... Ts>
  void All(const Ts&... values) {
    (Add(values), ...);
  }

 private:
  template <typename T>
  void Add(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    T copy = value;
    writer_.Field("", copy);
  }

  template <typename T>
  void Add(const std::optional<T>& value) {
    Add(value.has_value());
    if (value) Add(*value);
  }

  template <typename T>
  void Add(const std::vector<T>& items) {
    Add(items.size());
    for (const T& item : items) Add(item);
  }

  template <typename... Ts>
  void Add(const std::variant<Ts...>& value) {
    Add(value.index());
    std::visit([this](const auto& alternative) { this->Add(alternative); }, value);
  }

  void Add(const std::string& text) { AppendText(text, words_); }
  void Add(const Value::Member& member) { All(member.key, member.value); }
  void Add(const Participant& participant) { All(participant.id, participant.name); }
  void Add(const EventField& field) { All(field.name, field.value); }
  void Add(const EndOfRun& /*end*/) {}

  void Add(const Value& value) {
    if (value.flag() != nullptr) All(1, *value.flag());
    if (value.number() != nullptr) All(2, *value.number());
    if (value.text() != nullptr) All(3, *value.text());
    if (value.array() != nullptr) All(4, *value.array());
    if (value.object() != nullptr) All(5, *value.object());
    if (value.is_null()) Add(0);
  }

  void Add(const StreamDeclaration& payload) {
    const auto& [name, role, clock, in_world_frame, rig] = payload;
    All(name, role.player, role.part, clock, in_world_frame, rig);
  }
  void Add(const GnssFix& payload) {
    const auto& [kind, lat, lon, height, sigma, vertical, hdop, count, speed, course, utc] =
        payload;
    All(kind, lat, lon, height, sigma, vertical, hdop, count, speed, course, utc);
  }
  void Add(const PoseSample& payload) {
    const auto& [position, orientation, sigma] = payload;
    All(position, orientation, sigma);
  }
  void Add(const OrientationSample& payload) {
    const auto& [orientation, true_north] = payload;
    All(orientation, true_north);
  }
  void Add(const ImuSample& payload) {
    const auto& [gyro, accel, mag] = payload;
    All(gyro, accel, mag);
  }
  void Add(const ButtonEdge& payload) {
    const auto& [button, pressed, seen] = payload;
    All(button, pressed, seen);
  }
  void Add(const AxesSample& payload) {
    const auto& [values] = payload;
    All(values);
  }
  void Add(const MarkerSighting& payload) {
    const auto& [marker, pose, sigma] = payload;
    All(marker, pose, sigma);
  }
  void Add(const ScanPatch& payload) {
    const auto& [patch, vertices, triangles] = payload;
    All(patch, vertices, triangles);
  }
  void Add(const Command& payload) {
    const auto& [name, arguments] = payload;
    All(name, arguments);
  }
  void Add(const LinkStatus& payload) {
    const auto& [connected, detail] = payload;
    All(connected, detail);
  }
  void Add(const GameData& payload) {
    const auto& [bytes] = payload;
    All(bytes);
  }

  std::vector<uint64_t>& words_;
  StateWriter writer_;
};

}  // namespace

void AppendDigest(std::span<const Sample> samples, std::vector<uint64_t>& words) {
  Digest digest(words);
  for (const Sample& sample : samples) {
    // The end of a run is left out, so that a recovered trace can end at any tick that it has.
    if (std::holds_alternative<EndOfRun>(sample.payload)) continue;
    digest.All(sample.stream, sample.arrival, sample.device_time, sample.payload);
  }
}

void AppendDigest(std::span<const Event> events, std::vector<uint64_t>& words) {
  Digest digest(words);
  digest.All(events.size());
  for (const Event& event : events) {
    digest.All(event.name, event.subject, event.object, event.fields);
  }
}

}  // namespace afield
