#include "io/levels/maps/isolated_import.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/child_process.h"
#include "io/base/json.h"

namespace afield {
namespace {

std::string Pack(absl::StatusOr<ImportedWorld> world) {
  Value packed;
  if (world.ok()) {
    packed["level"] = std::move(world->level);
    packed["format"] = world->format;
    packed["unsupported"] = Value::Array(world->unsupported.begin(), world->unsupported.end());
    packed["changed"] = Value::Array(world->changed.begin(), world->changed.end());
    packed["input_paths"] = Value::Array(world->input_paths.begin(), world->input_paths.end());
    if (const std::optional<MeshFrame>& mesh = world->mesh) {
      packed["mesh"] = Value::Array{mesh->format, mesh->up == UpAxis::kY, mesh->metres_per_unit};
    }
  } else {
    packed["error"] = std::string(world.status().message());
  }
  return ToJson(packed);
}

std::vector<std::string> UnpackLines(const Value& list) {
  std::vector<std::string> lines;
  for (const Value& line : *list.array()) lines.push_back(*line.text());
  return lines;
}

}  // namespace

absl::StatusOr<ImportedWorld> ImportInIsolation(
    const std::function<absl::StatusOr<ImportedWorld>()>& import, std::string_view path,
    uint64_t file_bytes) {
  const uint64_t cpu_limit_s = 30 + file_bytes / 500'000;
  const std::optional<std::string> text =
      InChildProcess([&import] { return Pack(import()); }, cpu_limit_s);
  if (!text) {
    return BadInput(path,
                    ": the mesh reader crashed, or ran out of time or memory, so the file is ",
                    "probably damaged. Export it again, as OBJ or glTF if you can.");
  }
  AFIELD_ASSIGN_OR_RETURN(Value packed, ParseJson(*text, path));
  if (const Value* error = packed.Find("error")) return BadInput(*error->text());
  ImportedWorld world;
  world.level = std::move(packed["level"]);
  world.format = *packed["format"].text();
  world.unsupported = UnpackLines(packed["unsupported"]);
  world.changed = UnpackLines(packed["changed"]);
  world.input_paths = UnpackLines(packed["input_paths"]);
  if (const Value::Array* mesh = packed["mesh"].array()) {
    world.mesh = {*mesh->at(0).text(), *mesh->at(1).flag() ? UpAxis::kY : UpAxis::kZ,
                  *mesh->at(2).number()};
  }
  return world;
}

}  // namespace afield
