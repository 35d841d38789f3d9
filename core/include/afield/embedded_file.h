// Levels, rigs and other text that is built into a program, so that it needs no files beside it.
#pragma once

#include <span>
#include <string_view>

namespace afield {

// A text file that the build compiled in, with afield_embed in ci/cmake/AfieldEmbed.cmake.
struct EmbeddedFile {
  std::string_view name;  // Without folder or extension.
  std::string_view text;
};

// Null if there is no such file.
inline const EmbeddedFile* FindEmbedded(std::span<const EmbeddedFile> files,
                                        std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

}  // namespace afield
