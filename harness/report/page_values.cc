#include "harness/report/page_values.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "afield/utf8.h"
#include "io/base/json.h"

namespace afield {

Value ToDecimals(std::optional<double> number, int decimals) {
  if (!number) return {};
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  const double rounded = std::floor(*number * scale + 0.5) / scale;
  return std::isfinite(rounded) ? Value(rounded) : Value();
}

void AppendRounded(std::initializer_list<double> numbers, int decimals, Value::Array& list) {
  for (const double number : numbers) {
    Value rounded = ToDecimals(number, decimals);
    list.push_back(rounded.is_null() ? Value(0) : std::move(rounded));
  }
}

int64_t Thousandths(double number) {
  return std::isfinite(number) ? std::llround(std::clamp(number, -1e12, 1e12) * 1000) : 0;
}

std::string IntervalText(Tick ticks, TickRate rate) {
  return Cat(ToJson(ToDecimals(rate.StartOf(ticks).seconds(), 2)), " s");
}

std::string ClipText(std::string_view text, size_t most_bytes) {
  return Cat(ClipUtf8(text, most_bytes), text.size() > most_bytes ? "…" : "");
}

std::string ToScriptJson(const Value& value) {
  return absl::StrReplaceAll(ToJson(value), {{"<", "\\u003c"}});
}

}  // namespace afield
