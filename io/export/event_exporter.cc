#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/export/export.h"
#include "io/export/export_document.h"
#include "io/export/export_text.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr std::string_view kEventColumns = "tick,t_s,event,subject,object,details";

void AddFields(const Event& event, JsonLine& line) {
  for (const EventField& field : event.fields) {
    // A game may give a field the name of a key that every line has.
    const bool clashes = IsAmong(field.name, "tick t_s event subject object");
    line.Any(clashes ? Cat("field_", field.name) : field.name,
             std::visit([](const auto& value) { return Value(value); }, field.value));
  }
}

class EventWriter final : public EventExporter {
 public:
  explicit EventWriter(ExportDocument document) : document_(std::move(document)) {
    if (const std::optional<Role>& role = document_.role()) player_ = Cat("player", role->player);
  }

  absl::Status Add(Tick tick, Time time, const Event& event, std::string& out) override {
    if (!player_.empty() && !IsOfPlayer(event.subject) && !IsOfPlayer(event.object)) {
      return absl::OkStatus();
    }
    document_.BeginRow(out);
    if (document_.format() == ExportFormat::kJsonl) {
      JsonLine line(out);
      line.Integer("tick", tick).Seconds("t_s", time.ns).Text("event", event.name);
      line.Text("subject", event.subject.name).Text("object", event.object.name);
      AddFields(event, line);
      line.Close();
      out += '\n';
      return absl::OkStatus();
    }
    std::string details;
    JsonLine fields(details);
    AddFields(event, fields);
    fields.Close();
    CsvLine(out)
        .Integer(tick)
        .Seconds(time.ns)
        .Text(event.name)
        .Text(event.subject.name)
        .Text(event.object.name)
        .Text(details)
        .End();
    return absl::OkStatus();
  }

  // That nothing happened is an answer.
  absl::Status Finish(std::string& out) override { return document_.Finish("", "", out); }

 private:
  bool IsOfPlayer(const Participant& participant) const {
    const std::string_view name = participant.name;
    return name.substr(0, name.find('/')) == player_;
  }

  ExportDocument document_;
  std::string player_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<EventExporter>> MakeEventExporter(const ExportOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(ExportDocument document, ExportDocument::Make(options, kEventColumns));
  if (document.holds_one_role()) {
    return BadInput("--format ", options.format,
                    " holds a path, and events are not one. Use jsonl or csv.");
  }
  return std::make_unique<EventWriter>(std::move(document));
}

}  // namespace afield
