// Reading a story's tasks, and what they share with its phrases and endings.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "script.h"

namespace afield::story {

// The names of one kind of thing.
struct NameList {
  std::string_view kind;
  std::vector<std::string> names{};

  // Zero after a mistake.
  size_t Read(const ValueReader& in) const;
};

struct StoryNames {
  NameList actors{"actor"};
  NameList props{"prop"};
  NameList places{"place"};
  NameList facts{"fact"};
  NameList tasks{"task"};
};

// A list's items, or none and a mistake if there are more than `most`.
std::vector<ValueReader> ItemsUpTo(const ValueReader& list, size_t most);
// Text to be shown, which is neither empty nor too long for a subtitle.
std::string ReadLine(const ValueReader& in);
std::vector<Condition> ReadConditions(const ValueReader& list, const StoryNames& names);
// An object's "set" and "clear".
std::vector<FactChange> ReadChanges(const ValueReader& in, const StoryNames& names);

// Fills in the names of the tasks, and the script's tasks and methods.
void ReadTasks(const ValueReader& in, StoryNames& names, Script& script);

}  // namespace afield::story
