#pragma once

#include <assimp/IOSystem.hpp>
#include <map>
#include <string>

#include "io/levels/maps/confined_folder.h"

namespace afield {

// Assimp's only way to files: the one that it was asked for, from memory, and those in a folder.
// It goes on without one that is refused, so the refusal is kept.
class ConfinedFiles : public Assimp::IOSystem {
 public:
  // The folder must outlive it.
  ConfinedFiles(const ConfinedFolder& folder, std::string path, std::string bytes)
      : folder_(folder) {
    files_.emplace(std::move(path), std::move(bytes));
  }

  const absl::Status& refusal() const { return refusal_; }

  bool Exists(const char* path) const override { return Load(path) != nullptr; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* path, const char* mode) override;
  void Close(Assimp::IOStream* stream) override;

 private:
  const std::string* Load(const std::string& path) const;

  const ConfinedFolder& folder_;
  mutable std::map<std::string, std::string> files_;
  mutable absl::Status refusal_;
};

}  // namespace afield
