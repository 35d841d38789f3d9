// A command's arguments, as plain data. command_line.cc hands them to the parser.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "afield/geodesy.h"
#include "afield/value.h"
#include "io/base/output_file.h"

namespace afield {

struct Flag {
  std::string names;       // "-o,--output", or "TRACE" for a positional argument.
  std::string value_name;  // Empty for a switch.
  std::string help;
  // Takes one value. The error gives the cause and remedy, and the parser adds the flag's name.
  std::function<absl::Status(const std::string&)> take;
  bool required = false;
  bool repeated = false;
};

// Each function binds a flag to a variable, which keeps its value if the flag is not given.
class Flags {
 public:
  Flag& Custom(std::string names, std::string value_name, std::string help,
               std::function<absl::Status(const std::string&)> take);
  Flag& Switch(std::string names, bool& on, std::string help);
  Flag& Text(std::string names, std::string value_name, std::string& text, std::string help);
  Flag& Texts(std::string names, std::string value_name, std::vector<std::string>& texts,
              std::string help);
  Flag& Choice(std::string names, std::vector<std::string> choices, std::string& choice,
               std::string help);
  Flag& Number(std::string names, std::string value_name, Range range, double& number,
               std::string help);
  Flag& Number(std::string names, std::string value_name, Range range,
               std::optional<double>& number, std::string help);
  Flag& Integer(std::string names, Range range, int64_t& number, std::string help);
  Flag& Place(std::string names, std::optional<Geodetic>& place, std::string help);

  // Those that many commands have.
  void Trace(std::string& path);
  // -o, which is required unless `optional`, and --force.
  void Writes(std::string value_name, Output& output, std::string help, bool optional = false);
  void Force(bool& force);
  void Seed(uint64_t& seed);

  const std::vector<Flag>& list() const { return list_; }

 private:
  std::vector<Flag> list_;
};

// Seeds stay within what JSON's numbers hold exactly.
inline constexpr Range kSeedRange{0, 9007199254740991.0};
inline constexpr Range kRunSeconds{0, 1e7};

absl::Status ParseInteger(const std::string& text, Range range, int64_t& number);

}  // namespace afield
