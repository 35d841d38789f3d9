#include "io/levels/maps/confined_files.h"

#include <assimp/MemoryIOWrapper.h>

namespace afield {

Assimp::IOStream* ConfinedFiles::Open(const char* path, const char* /*mode*/) {
  const std::string* bytes = Load(path);
  if (bytes == nullptr) return nullptr;
  return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes->data()), bytes->size());
}

void ConfinedFiles::Close(Assimp::IOStream* stream) { delete stream; }

const std::string* ConfinedFiles::Load(const std::string& path) const {
  if (const auto known = files_.find(path); known != files_.end()) return &known->second;
  absl::StatusOr<std::string> bytes = folder_.Read(path);
  refusal_.Update(bytes.status());
  return bytes.ok() ? &(files_[path] = *std::move(bytes)) : nullptr;
}

}  // namespace afield
