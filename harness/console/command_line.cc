#include "harness/console/command_line.h"

#include <CLI/CLI.hpp>

#include "afield/text.h"

namespace afield {
namespace {

constexpr size_t kHelpColumn = 28;
constexpr size_t kHelpWidth = 100;

bool IsPositional(const Flag& flag) { return !flag.names.starts_with('-'); }

std::string HelpEntry(const std::string& label, const std::string& help) {
  std::string text;
  std::string line = "  " + label;
  std::istringstream words(help);
  for (std::string word; words >> word;) {
    const bool label_too_wide =
        text.empty() && line.size() == label.size() + 2 && line.size() >= kHelpColumn;
    if (label_too_wide || line.size() + 1 + word.size() > kHelpWidth) {
      text += std::exchange(line, "") + "\n";
    }
    line.resize(std::max(line.size(), kHelpColumn), ' ');
    line += " " + word;
  }
  return text + line + "\n";
}

std::string HelpText(const Usage& usage, const Flags& flags) {
  std::string synopsis = usage.command;
  std::string entries;
  for (const Flag& flag : flags.list()) {
    const std::string dots = flag.repeated ? "..." : "";
    if (IsPositional(flag)) {
      synopsis += flag.required ? Cat(" ", flag.names, dots) : Cat(" [", flag.names, dots, "]");
      const bool is_choice = flag.value_name.find('|') != std::string::npos;
      entries +=
          HelpEntry(flag.names, is_choice ? Cat(flag.value_name, ". ", flag.help) : flag.help);
    } else {
      if (flag.required)
        synopsis += Cat(" ", flag.names.substr(0, flag.names.find(',')), " ", flag.value_name);
      entries += HelpEntry(Cat(flag.names, " ", flag.value_name), flag.help);
    }
  }
  return Cat(usage.summary, "\n\nUsage: ", synopsis, " [OPTIONS]\n\n", entries, "\nExample:\n  ",
             usage.command, " ", usage.example);
}

void Bind(const Flag& flag, CLI::App& app) {
  const auto take = [&flag](const std::string& value) {
    if (const absl::Status status = flag.take(value); !status.ok()) {
      throw CLI::ValidationError(flag.names.substr(flag.names.find(',') + 1),
                                 std::string(status.message()));
    }
  };
  if (flag.value_name.empty()) {
    app.add_flag_callback(flag.names, [take] { take(""); });
    return;
  }
  CLI::Option* option = app.add_option(flag.names, [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  });
  option->required(flag.required);
  if (flag.repeated) option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (flag.repeated && IsPositional(flag)) option->expected(1, -1)->allow_extra_args();
}

// CLI11 would take a misspelt flag's value for a positional argument, and complain of that.
absl::Status RefuseUnknownFlags(const Flags& flags, std::span<const std::string> arguments) {
  std::vector<std::string> known = {"--help"};
  for (const Flag& flag : flags.list()) {
    if (!IsPositional(flag)) known.push_back(flag.names.substr(flag.names.find(',') + 1));
  }
  for (const std::string& argument : arguments) {
    if (argument == "--") break;
    const std::string name = argument.substr(0, argument.find('='));
    if (name.starts_with("--") && std::find(known.begin(), known.end(), name) == known.end()) {
      return BadInput(name, " is not an option of this command. ", SuggestName(name, known));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::optional<std::string>> ParseCommandLine(
    const Usage& usage, const Flags& flags, std::span<const std::string> arguments) {
  if (absl::Status status = RefuseUnknownFlags(flags, arguments); !status.ok()) return status;
  try {
    CLI::App app;
    for (const Flag& flag : flags.list()) Bind(flag, app);
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    return HelpText(usage, flags);
  } catch (const CLI::ParseError& error) {
    return BadInput(error.what(), "\nFor the options and an example, run: ", usage.command,
                    " --help");
  }
}

}  // namespace afield
