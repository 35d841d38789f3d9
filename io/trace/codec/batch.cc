#include "io/trace/codec/batch.h"

#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>
#include <variant>

#include "core/world/float_mode.h"

namespace afield {
namespace {

// In the order of SeriesKind.
using PackedPayload = std::variant<GnssFix, PoseSample, OrientationSample, ImuSample, ButtonEdge,
                                   AxesSample, MarkerSighting, LinkStatus, GameData, EndOfRun>;

// Past the last if it is none of them.
template <typename T>
constexpr size_t PackedIndexOf() {
  return []<typename... Ts>(std::type_identity<std::variant<Ts...>>) {
    constexpr std::array kIsIt{std::is_same_v<T, Ts>...};
    return static_cast<size_t>(std::ranges::find(kIsIt, true) - kIsIt.begin());
  }(std::type_identity<PackedPayload>());
}
template <typename T>
constexpr bool kIsPacked = PackedIndexOf<T>() < std::variant_size_v<PackedPayload>;

// Lists a value's fields to a RowWriter or a RowReader. Their order is the format. A struct that
// gains a field stops compiling here.
template <typename Row, typename Field>
void ListFields(Row& row, Field& field) {
  using T = std::remove_const_t<Field>;
  const auto list = [&row](auto&... fields) { (ListFields(row, fields), ...); };
  if constexpr (requires { field.has_value(); }) {
    if (row.Has(field)) list(*field);
  } else if constexpr (std::is_same_v<T, Time>) {
    list(field.ns);
  } else if constexpr (std::is_same_v<T, Vec3>) {
    list(field.x, field.y, field.z);
  } else if constexpr (std::is_same_v<T, Quat>) {
    list(field.x, field.y, field.z, field.w);
  } else if constexpr (std::is_same_v<T, GnssFix>) {
    auto& [a, b, c, d, e, f, g, h, i, j, k] = field;
    list(a, b, c, d, e, f, g, h, i, j, k);
  } else if constexpr (std::is_same_v<T, PoseSample> || std::is_same_v<T, ImuSample> ||
                       std::is_same_v<T, ButtonEdge> || std::is_same_v<T, MarkerSighting>) {
    auto& [a, b, c] = field;
    list(a, b, c);
  } else if constexpr (std::is_same_v<T, OrientationSample> || std::is_same_v<T, LinkStatus> ||
                       std::is_same_v<T, Pose>) {
    auto& [a, b] = field;
    list(a, b);
  } else if constexpr (std::is_same_v<T, AxesSample>) {
    auto& [values] = field;
    if (!row.HasSize(values)) return;
    for (auto& value : values) list(value);
  } else if constexpr (std::is_same_v<T, GameData>) {
    auto& [bytes] = field;
    list(bytes);
  } else if constexpr (!std::is_same_v<T, EndOfRun>) {
    row.Take(field);
  }
}

constexpr int kFixKindBits = 4;
constexpr int kAxesCountBits = 6;

// Sorts one sample's fields into its series' flags and label, and a word for each column.
struct RowWriter {
  explicit RowWriter(Time sample_arrival) : arrival(static_cast<uint64_t>(sample_arrival.ns)) {}

  template <typename T>
  bool Has(const std::optional<T>& field) {
    Take(field.has_value());
    return field.has_value();
  }
  bool HasSize(const std::vector<double>& values) {
    AddFlags(static_cast<uint32_t>(values.size()), kAxesCountBits);
    ok = ok && values.size() <= kMaxPackedAxes;
    return ok;
  }
  void Take(bool flag) { AddFlags(flag ? 1 : 0, 1); }
  void Take(FixKind kind) {
    AddFlags(static_cast<uint32_t>(kind), kFixKindBits);
    ok = ok && IsStorable(kind);
  }
  void Take(double real) {
    reals |= uint64_t{1} << width;
    words[width++] = std::bit_cast<uint64_t>(real);
  }
  void Take(int number) { words[width++] = static_cast<uint64_t>(number); }
  void Take(uint32_t number) { words[width++] = number; }
  // Every clock runs nearly as arrivals do.
  void Take(int64_t time_ns) { words[width++] = static_cast<uint64_t>(time_ns) - arrival; }
  void Take(const std::string& text) { label = text; }
  void Take(const std::vector<uint8_t>& bytes) {
    label = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  void AddFlags(uint32_t bits, int count) {
    flags |= bits << std::exchange(flag_count, flag_count + count);
  }

  uint64_t arrival;
  bool ok = true;
  uint32_t flags = 0;
  int flag_count = 0;
  std::string_view label;
  size_t width = 0;
  uint64_t reals = 0;
  std::array<uint64_t, 1 + kMaxPackedAxes> words;  // NOLINT(*-member-init): only `width` are read.
};

// The reverse. A sample's words lie `stride` apart.
struct RowReader {
  template <typename T>
  bool Has(std::optional<T>& field) {
    field = TakeFlags(1) != 0 ? std::optional(T{}) : std::nullopt;
    return field.has_value();
  }
  bool HasSize(std::vector<double>& values) {
    values.resize(TakeFlags(kAxesCountBits));
    ok = ok && values.size() <= kMaxPackedAxes;
    return ok;
  }
  void Take(bool& flag) { flag = TakeFlags(1) != 0; }
  void Take(FixKind& kind) {
    kind = static_cast<FixKind>(TakeFlags(kFixKindBits));
    ok = ok && IsStorable(kind);
  }
  void Take(double& real) { real = std::bit_cast<double>(TakeWord()); }
  void Take(int& number) { number = static_cast<int>(TakeWord()); }
  void Take(uint32_t& number) { number = static_cast<uint32_t>(TakeWord()); }
  void Take(int64_t& time_ns) { time_ns = static_cast<int64_t>(TakeWord() + arrival); }
  void Take(std::string& text) const { text = label; }
  void Take(std::vector<uint8_t>& bytes) const { bytes.assign(label.begin(), label.end()); }
  uint32_t TakeFlags(int count) {
    return std::exchange(flags, flags >> count) & ((1U << count) - 1);
  }
  uint64_t TakeWord() { return words[stride * width++]; }

  uint32_t flags = 0;
  std::string_view label{};
  uint64_t arrival = 0;
  const uint64_t* words = nullptr;
  size_t stride = 0;
  size_t width = 0;
  bool ok = true;
};

void ReadRow(RowReader& row, Sample& sample) {
  ListFields(row, sample.device_time);
  std::visit(
      [&row]<typename T>(T& payload) {
        if constexpr (kIsPacked<T>) ListFields(row, payload);
      },
      sample.payload);
}

}  // namespace

bool SamplePacker::Add(const Sample& sample) {
  RowWriter row(sample.arrival);
  ListFields(row, sample.device_time);
  const auto kind = static_cast<SeriesKind>(std::visit(
      [&row]<typename T>(const T& payload) {
        if constexpr (kIsPacked<T>) ListFields(row, payload);
        return PackedIndexOf<T>();
      },
      sample.payload));
  if (kind > SeriesKind::kEnd || !row.ok || row.label.size() > kMaxSeriesLabelBytes) return false;

  // Streams take turns, so a series is mostly followed by the one that followed it last time.
  const size_t expected = series_.empty() ? 0 : rows_[last_series_].successor;
  const auto matches = [&](const Series& series) {
    return series.stream == sample.stream && series.kind == kind && series.flags == row.flags &&
           series.label == row.label;
  };
  size_t index = expected;
  if (series_.empty() || !matches(series_[index])) {
    index = static_cast<size_t>(std::ranges::find_if(series_, matches) - series_.begin());
  }
  if (index == series_.size()) {
    series_.push_back({sample.stream, kind, row.flags, std::string(row.label)});
    if (rows_.size() == index) rows_.emplace_back();
    rows_[index].words.clear();
    rows_[index] = {std::move(rows_[index].words), row.width, row.reals};
  }
  if (arrivals_.empty()) first_sequence_ = sample.sequence;
  order_.push_back(index == expected ? 0 : index + 1);
  rows_[std::exchange(last_series_, index)].successor = index;
  arrivals_.push_back(row.arrival);
  std::vector<uint64_t>& words = rows_[index].words;
  words.insert(words.end(), row.words.data(), row.words.data() + row.width);
  words_ += 1 + row.width;
  return true;
}

void SamplePacker::Pack(PackedSamples& out) {
  const StandardFloatMode float_mode;
  writer_.Clear();
  if (!arrivals_.empty()) {
    writer_.AddIntegers(order_);
    writer_.AddIntegers(arrivals_);
  }
  for (const Rows& rows : std::span(rows_).first(series_.size())) {
    for (size_t column = 0; column < rows.width; ++column) {
      column_.resize(rows.words.size() / rows.width);
      size_t at = column;
      for (uint64_t& word : column_) word = rows.words[std::exchange(at, at + rows.width)];
      (rows.reals >> column & 1) != 0 ? writer_.AddReals(column_) : writer_.AddIntegers(column_);
    }
  }
  out.first_sequence = std::exchange(first_sequence_, 0);
  out.count = arrivals_.size();
  out.series.swap(series_);
  out.columns = writer_.bytes();
  series_.clear();
  order_.clear();
  arrivals_.clear();
  last_series_ = words_ = 0;
}

SampleUnpacker::SampleUnpacker() {
  [this]<size_t... kKinds>(std::index_sequence<kKinds...>) {
    records_ = {Sample{.payload = std::variant_alternative_t<kKinds, PackedPayload>{}}...};
  }
  (std::make_index_sequence<std::variant_size_v<PackedPayload>>());
}

bool SampleUnpacker::Start(const PackedSamples& samples, Time first, Time last) {
  Clear();
  if (samples.count == 0) return true;
  const StandardFloatMode float_mode;
  samples_ = &samples;
  order_.resize(samples.count);
  arrivals_.resize(samples.count);
  reader_.Start(samples.columns);
  if (!TakeOrder() || !reader_.Take(arrivals_) || !std::ranges::is_sorted(arrivals_) ||
      next_arrival() < first || arrivals_.back() > static_cast<uint64_t>(last.ns)) {
    return false;
  }
  words_.clear();
  for (size_t i = 0; i < places_.size(); ++i) {
    if (!TakeSeries(samples.series[i], places_[i])) return false;
  }
  count_ = samples.count;
  return true;
}

bool SampleUnpacker::TakeOrder() {
  places_.assign(samples_->series.size(), {});
  if (places_.empty() || !reader_.Take(order_)) return false;
  size_t last = 0;
  for (uint64_t& index : order_) {
    index = index == 0 ? places_[last].successor : index - 1;
    if (index >= places_.size()) return false;
    places_[std::exchange(last, index)].successor = index;
    ++places_[index].rows;
  }
  return true;
}

bool SampleUnpacker::TakeSeries(const Series& series, Place& place) {
  if (place.rows == 0 || series.kind > SeriesKind::kEnd) return false;
  // Reading a row of zeros counts its columns.
  const uint64_t zero = 0;
  RowReader trial{.flags = series.flags, .words = &zero};
  ReadRow(trial, std::get<Sample>(records_[static_cast<size_t>(series.kind)]));
  if (!trial.ok || trial.flags != 0) return false;
  place.word = words_.size();
  words_.resize(place.word + trial.width * place.rows);
  for (size_t word = place.word; word < words_.size(); word += place.rows) {
    if (!reader_.Take(std::span(words_).subspan(word, place.rows))) return false;
  }
  // With no columns, it is still moved on for each sample.
  if (trial.width == 0) words_.resize(place.word + place.rows);
  return true;
}

const TraceRecord* SampleUnpacker::Next() {
  const Series& series = samples_->series[order_[next_]];
  Place& place = places_[order_[next_]];
  TraceRecord& record = records_[static_cast<size_t>(series.kind)];
  auto& sample = std::get<Sample>(record);
  sample.stream = series.stream;
  sample.sequence = samples_->first_sequence + next_;
  sample.arrival = next_arrival();
  RowReader row{series.flags, series.label, arrivals_[next_++], &words_[place.word++], place.rows};
  ReadRow(row, sample);
  return &record;
}

}  // namespace afield
