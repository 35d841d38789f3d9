#include "io/formats/jsonl_decoder.h"

#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/json_keys.h"
#include "io/formats/line_decoder.h"
#include "io/formats/sample_json.h"
#include "io/formats/table/table_dialect.h"
#include "io/formats/words.h"

namespace afield {
namespace {

class JsonlDecoder final : public LineDecoder {
 public:
  explicit JsonlDecoder(std::string origin)
      : LineDecoder({.origin = std::move(origin), .format = "jsonl", .description = "JSON Lines"}) {
  }

 private:
  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
    if (IsCommentLine(line)) return absl::OkStatus();
    if (Trimmed(line) == "[") {
      report_.why_empty = "it is one JSON array. Put an object on each line: jq -c '.[]'.";
    }
    const absl::Status status = Read(line, number, out);
    if (!status.ok()) report_.Skip(number, std::string(status.message()));
    return absl::OkStatus();
  }

  absl::Status Read(std::string_view line, int64_t number, Readings& out) {
    AFIELD_ASSIGN_OR_RETURN(const Value object, ParseJsonLine(line));
    JsonKeys keys(object);
    if (keys.Find("event") != nullptr) return BadInput("it is an event, which is no input");
    const std::string kind = PlainLabel(keys.Text("kind").value_or("pose"));
    const std::optional<double> t_s = keys.Number("t_s");
    Reading reading{.place = number, .age = Seconds(keys.Number("age_s").value_or(0))};
    if (t_s) reading.time = Time{} + Seconds(*t_s);
    const absl::StatusOr<Role> role = Role::Parse(keys.Text("role").value_or("head"));
    if (!role.ok()) keys.Fail("role", "is not like head or player2/gun");
    if (!keys.fault().empty()) return BadInput(keys.fault());
    AFIELD_ASSIGN_OR_RETURN(reading.payload, PayloadFromJson(kind, object));

    if (const std::optional<uint32_t> channel = report_.ChannelFor(role->ToString(), number)) {
      report_.channels[*channel].role = *role;
      reading.channel = *channel;
      out.push_back(std::move(reading));
    }
    return absl::OkStatus();
  }
};

}  // namespace

std::unique_ptr<Decoder> MakeJsonlDecoder(std::string origin) {
  return std::make_unique<JsonlDecoder>(std::move(origin));
}

}  // namespace afield
