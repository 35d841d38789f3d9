#include "io/export/export_document.h"

#include <algorithm>
#include <vector>

#include "afield/text.h"
#include "io/export/export_text.h"

namespace afield {

absl::StatusOr<ExportDocument> ExportDocument::Make(const ExportOptions& options,
                                                    std::string_view csv_header) {
  const std::vector<std::string> names = {"jsonl", "csv", "tum", "gpx"};
  const auto found = std::find(names.begin(), names.end(), options.format);
  if (found == names.end()) {
    return BadInput("--format: \"", options.format, "\" is not known. ",
                    SuggestName(options.format, names));
  }
  ExportDocument document;
  document.format_ = static_cast<ExportFormat>(found - names.begin());
  document.role_ = document.holds_one_role() ? options.role.value_or(Role{}) : options.role;
  if (document.format_ == ExportFormat::kCsv) document.opening_ = Cat(csv_header, "\n");
  if (document.format_ == ExportFormat::kGpx) document.opening_ = kGpxOpening;
  return document;
}

bool ExportDocument::BeginRow(const Role& role, std::string& out) {
  if (role_ && role != *role_) {
    if (!begun_) other_roles_.insert(role);
    return false;
  }
  BeginRow(out);
  return true;
}

void ExportDocument::BeginRow(std::string& out) {
  if (!begun_) out += opening_;
  begun_ = true;
}

absl::Status ExportDocument::Finish(std::string_view rows, std::string_view remedy,
                                    std::string& out) {
  if (!begun_ && role_ && !rows.empty()) {
    std::string others;
    for (const Role& role : other_roles_) {
      others += Cat(others.empty() ? "" : ", ", role.ToString());
    }
    return BadInput(
        "the trace has no ", rows, " of ", role_->ToString(), ". ",
        others.empty() ? std::string(remedy) : Cat("Give --role with one of these: ", others, "."));
  }
  BeginRow(out);
  if (format_ == ExportFormat::kGpx) out += kGpxClosing;
  return absl::OkStatus();
}

}  // namespace afield
