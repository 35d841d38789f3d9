// What is known about one program's tables, as data: how to recognise them, and their columns,
// units, clock and axes. The built-in profiles are in profiles/, and docs/tables.md describes the
// file. The importer chooses a profile, and the table decoder follows one of its TableForms.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/embedded_file.h"
#include "afield/value.h"
#include "io/formats/decoder.h"

namespace afield {

// A setting that the profile gives, or that each file states in its title, `after` some words.
struct TableFact {
  // Empty if it is not there.
  std::string In(std::string_view title) const;

  std::string value{};
  std::string after{};
};

// How to read one kind of table.
struct TableForm {
  // Patterns for the header's names, each with what such a column is. The first that fits counts.
  std::vector<std::pair<std::string, std::string>> columns{};
  std::vector<std::string> names{};  // For a table that has no header.
  std::string starts{};              // The line that begins it, in a file with other sections.
  std::string rows{};                // The first cell of its lines, in a file with other lines.
  // The lines that together name the columns: from 0 for the first, or from -1 for the one just
  // above the rows.
  std::vector<int> name_lines{};
  std::vector<std::string> prefer_devices{};
  TableFact rate_hz{};
  TableFact period_ms{};
  TableFact units{};
  TableFact euler{};
  std::string epoch{};
  bool true_north = false;
  Conventions conventions{};
};

// Words that a text must have, and others that it must not.
struct WordTest {
  bool Passes(std::string_view spaced_text) const;

  std::vector<std::string> has{};
  std::vector<std::string> lacks{};
};

struct ProfileTable {
  bool IsForFile(std::string_view path) const;

  std::string file{};  // Patterns for the end of its path. Empty for any.
  WordTest text{};
  std::string beside{};  // Another file in its folder, which must pass the next test.
  WordTest beside_text{};
  std::string device{};   // In a folder, tables of one device make one stream.
  std::string refusal{};  // Why it is not a recording that can be played.
  TableForm form{};
};

struct TableProfile {
  std::string name;
  std::string description{};
  bool is_fallback = false;  // It is tried after the others.
  std::vector<ProfileTable> tables{};
  // Sets of files that measure the same. The first set that a folder has whole is the one read.
  std::vector<std::vector<std::string>> prefer_files{};
};

absl::StatusOr<TableProfile> ReadTableProfile(const Value& document, const std::string& origin);
std::span<const EmbeddedFile> BuiltInProfileTexts();
// In the order in which they are tried.
std::span<const TableProfile> BuiltInProfiles();

// Those of `prefer_files` that a better set makes needless, given which of them are there.
std::vector<std::string> FilesNotPreferred(
    const TableProfile& profile, const std::function<bool(const std::string& file)>& is_there);

// In lower case, with one space for each run of punctuation, and one at either end.
std::string SpacedWords(std::string_view text);
// Whether the line begins with one of the phrases, which have bars between them.
bool BeginsWithPhrase(std::string_view line, std::string_view phrases);
// What the form calls the column, with the index of the pattern that fits it. The parts of a name
// that has several lines have bars between them.
std::optional<std::pair<std::string, int>> NameInForm(const TableForm& form, std::string_view name);

}  // namespace afield
