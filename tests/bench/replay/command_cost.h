// What a whole process and its children cost.
#pragma once

#include <string>
#include <vector>

namespace afield {

struct CommandCost {
  double cpu_s = 0;
  double wall_s = 0;
  double peak_mb = 0;
};

// The least of each over `runs` runs, with standard output thrown away. Ends the benchmark unless
// the command passes, which for a replay means that every hash agrees.
CommandCost CostOfCommand(std::vector<std::string> words, int runs = 1,
                          const std::string& input_path = "/dev/null");
// The same, for the afield program with these arguments.
CommandCost CostOfAfield(std::vector<std::string> arguments, int runs = 1);

}  // namespace afield
