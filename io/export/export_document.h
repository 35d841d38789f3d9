// The frame around the rows of `afield export`, which the exporters of export.h fill.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "afield/role.h"
#include "io/export/export.h"

namespace afield {

enum class ExportFormat : uint8_t { kJsonl, kCsv, kTum, kGpx };

// What the exporters share: the format, the choice of role, and the text around the rows. Nothing
// is written before the first row, so an export that fails for want of one leaves nothing.
class ExportDocument {
 public:
  static absl::StatusOr<ExportDocument> Make(const ExportOptions& options,
                                             std::string_view csv_header);

  ExportFormat format() const { return format_; }
  // TUM and GPX hold one path, which is the head's unless the options say.
  bool holds_one_role() const {
    return format_ == ExportFormat::kTum || format_ == ExportFormat::kGpx;
  }
  const std::optional<Role>& role() const { return role_; }

  // For a row that the format could hold. Returns whether the role is wanted, and the row is to
  // be appended.
  bool BeginRow(const Role& role, std::string& out);
  void BeginRow(std::string& out);
  // `rows` says what was looked for, such as "pose samples", for the error if none was of the role.
  // `remedy` is for when there were none at all.
  absl::Status Finish(std::string_view rows, std::string_view remedy, std::string& out);

 private:
  ExportDocument() = default;

  ExportFormat format_ = ExportFormat::kJsonl;
  std::optional<Role> role_;
  std::string opening_;
  bool begun_ = false;
  std::set<Role> other_roles_;
};

}  // namespace afield
