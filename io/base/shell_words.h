// Commands that are printed for a person to paste into a shell.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace afield {

// Quoted if need be, so that a shell reads back exactly this text and runs none of it.
std::string ShellWord(std::string_view text);
std::string ShellCommand(std::span<const std::string> words);

}  // namespace afield
