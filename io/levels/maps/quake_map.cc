#include "io/levels/maps/quake_map.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "core/base/number_text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

constexpr std::string_view kMapSpaces = " \t\n\v\f";
constexpr std::string_view kMapDelimiters = " \t\n\v\f(){}[]\"/";

constexpr size_t kMostMapEntities = 100'000;
constexpr size_t kMostBrushes = 100'000;
// Each face of a brush is cut by every other.
constexpr size_t kMostBrushFaces = 1024;

std::string_view EditorKey(const QuakeEntity& entity, std::string_view key) {
  const auto found = entity.properties.find(key);
  return found != entity.properties.end() ? found->second.text : std::string_view();
}

// An entity names its group or layer, and a group does likewise. The default layer is the world.
void DropOmittedLayers(QuakeMap& map) {
  constexpr int kDeepestGroup = 64;
  const auto is_omitted = [](const QuakeEntity& layer) {
    return EditorKey(layer, "_tb_layer_omit_from_export") == "1";
  };
  std::map<std::string_view, const QuakeEntity*> containers;
  for (const QuakeEntity& entity : map.entities) {
    const std::string_view id = EditorKey(entity, "_tb_id");
    if (entity.classname == "worldspawn" || !id.empty()) containers.emplace(id, &entity);
    if (is_omitted(entity)) map.omitted_layers.push_back(entity.line);
  }
  if (map.omitted_layers.empty()) return;
  std::vector<QuakeEntity> kept;
  for (const QuakeEntity& entity : map.entities) {
    const QuakeEntity* at = &entity;
    for (int depth = 0; depth < kDeepestGroup && EditorKey(*at, "_tb_type") != "_tb_layer";
         ++depth) {
      const std::string_view group = EditorKey(*at, "_tb_group");
      const auto parent = containers.find(group.empty() ? EditorKey(*at, "_tb_layer") : group);
      if (parent == containers.end() || parent->second == at) break;
      at = parent->second;
    }
    if (!is_omitted(*at) || entity.classname == "worldspawn") kept.push_back(entity);
    if (is_omitted(*at) && entity.classname == "worldspawn") kept.back().brushes.clear();
  }
  if (!kept.empty()) map.entities = std::move(kept);
}

class MapParser {
 public:
  MapParser(std::string_view text, std::string_view path) : rest_(text), path_(path) {}

  absl::StatusOr<QuakeMap> Parse() {
    while (!Next().empty()) {
      AFIELD_RETURN_IF_ERROR(Expect('{', "to open an entity"));
      if (map_.entities.size() == kMostMapEntities) {
        return Error(line_, "there are more than the limit of ", kMostMapEntities,
                     " entities. Split the map.");
      }
      AFIELD_RETURN_IF_ERROR(ReadEntity(map_.entities.emplace_back()));
    }
    if (map_.entities.empty()) return Error(1, "the map is empty. Save it again from the editor.");
    DropOmittedLayers(map_);
    return std::move(map_);
  }

  // JSON also begins with a brace and a string, but then has a colon.
  bool BeginsWithEntity() {
    if (!Take('{')) return false;
    return Next() == "{" || (Next() == "\"" && ReadString().ok() && Next() == "\"");
  }

 private:
  // Skips spaces and comments, and shows the next token without taking it.
  std::string_view Next() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//") || rest_.starts_with(';')) {
        Skip(rest_.find('\n'));
      } else if (kMapSpaces.find(rest_.front()) != kMapSpaces.npos) {
        line_ += rest_.front() == '\n' && rest_.size() > 1 ? 1 : 0;
        Skip(1);
      } else {
        break;
      }
    }
    return rest_.substr(0, std::max<size_t>(rest_.find_first_of(kMapDelimiters), 1));
  }

  void Skip(size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }

  bool Take(char bracket) {
    if (!Next().starts_with(bracket)) return false;
    Skip(1);
    return true;
  }

  template <typename... Pieces>
  absl::Status Error(int line, const Pieces&... pieces) const {
    return BadInput(path_, ":", line, ": ", pieces...);
  }

  absl::Status Unexpected(std::string_view wanted) {
    const std::string_view found = Next().substr(0, 30);
    if (found.empty()) {
      return Error(line_, "expected ", wanted,
                   ", but the file ends. It is cut short: copy or save it again.");
    }
    if (found.starts_with("patchDef") || found.starts_with("brushDef")) {
      return Error(line_, found, " belongs to Quake 3 and later. Remove it, or export the map in ",
                   "the standard or Valve 220 format.");
    }
    return Error(line_, "expected ", wanted, ", but found '", found, "'. Correct the line.");
  }

  absl::Status Expect(char bracket, std::string_view purpose) {
    if (Take(bracket)) return absl::OkStatus();
    return Unexpected(Cat("'", std::string_view(&bracket, 1), "' ", purpose));
  }

  absl::StatusOr<double> ReadNumber() {
    const std::optional<double> number = ParseFinite(Next());
    if (!number || std::abs(*number) > 1e12) return Unexpected("a number");
    Skip(Next().size());
    return *number;
  }

  // A backslash escapes a quote only if the line has another, because Windows paths end in one.
  absl::StatusOr<std::string> ReadString() {
    const auto line_has_quote_from = [this](size_t from) {
      return rest_.substr(std::min(rest_.find_first_of("\"\n", from), rest_.size()))
          .starts_with('"');
    };
    std::string text;
    for (size_t i = 1; i < rest_.size() && rest_[i] != '\n'; ++i) {
      if (rest_[i] == '"') {
        Skip(i + 1);
        return text;
      }
      if (rest_.substr(i).starts_with("\\\"") && line_has_quote_from(i + 2)) ++i;
      text += rest_[i];
    }
    return Error(line_, "a quote is not closed. Add the missing \" on this line.");
  }

  absl::Status ReadProperty(QuakeEntity& entity) {
    const int line = line_;
    AFIELD_ASSIGN_OR_RETURN(const std::string key, ReadString());
    if (Next() != "\"" || line_ != line) {
      return Error(line, "the key \"", key, "\" has no value. Give one in quotes on this line.");
    }
    AFIELD_ASSIGN_OR_RETURN(std::string text, ReadString());
    if (key == "classname") {
      entity.classname = std::move(text);
    } else {
      entity.properties[key] = {line, std::move(text)};
    }
    return absl::OkStatus();
  }

  absl::Status ReadEntity(QuakeEntity& entity) {
    entity.line = line_;
    while (!Take('}')) {
      if (Next() == "\"") {
        AFIELD_RETURN_IF_ERROR(ReadProperty(entity));
      } else if (Take('{')) {
        AFIELD_RETURN_IF_ERROR(ReadBrush(entity.brushes.emplace_back()));
      } else {
        return Unexpected(
            Cat("a property, a brush, or '}' to close the entity of line ", entity.line));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadBrush(QuakeBrush& brush) {
    brush.line = line_;
    if (++brushes_ > kMostBrushes) {
      return Error(line_, "there are more than the limit of ", kMostBrushes,
                   " brushes. Split the map.");
    }
    while (!Take('}')) {
      if (Next() != "(") {
        return Unexpected(Cat("a face, or '}' to close the brush of line ", brush.line));
      }
      if (brush.faces.size() == kMostBrushFaces) {
        return Error(brush.line, "the brush has more than the limit of ", kMostBrushFaces,
                     " faces. Make it of several brushes.");
      }
      QuakeFace& face = brush.faces.emplace_back();
      const int line = line_;
      for (Vec3& point : face.points) AFIELD_RETURN_IF_ERROR(ReadPoint(point));
      AFIELD_ASSIGN_OR_RETURN(face.texture, ReadTexture(line));
      AFIELD_RETURN_IF_ERROR(SkipAlignment(line));
    }
    return absl::OkStatus();
  }

  absl::Status ReadPoint(Vec3& point) {
    AFIELD_RETURN_IF_ERROR(Expect('(', "to open one of the face's three points"));
    for (double* coordinate : {&point.x, &point.y, &point.z}) {
      AFIELD_ASSIGN_OR_RETURN(*coordinate, ReadNumber());
    }
    return Expect(')', "after a point's three numbers");
  }

  absl::StatusOr<std::string> ReadTexture(int face_line) {
    if (Next().empty()) return Unexpected("a texture name");
    if (line_ != face_line) return Error(face_line, "the face has no texture name. Add one.");
    std::string name(rest_.substr(0, rest_.find_first_of(kMapSpaces)));
    if (Next() == "\"") {
      AFIELD_ASSIGN_OR_RETURN(name, ReadString());
    } else {
      Skip(name.size());
    }
    absl::AsciiStrToLower(&name);
    return name;
  }

  // Levels have no textures, but a line that is short of these numbers has been damaged.
  absl::Status SkipAlignment(int face_line) {
    int missing = 5;
    if (Next() == "[") {
      map_.valve_220 = true;
      missing = 3;
      for (int axis = 0; axis < 2; ++axis) {
        AFIELD_RETURN_IF_ERROR(Expect('[', "to open a texture axis"));
        for (int i = 0; i < 4; ++i) AFIELD_RETURN_IF_ERROR(SkipAlignmentNumber());
        AFIELD_RETURN_IF_ERROR(Expect(']', "after a texture axis's four numbers"));
      }
    }
    // Quake 2 and Hexen 2 add numbers of their own.
    for (; !Next().empty() && line_ == face_line && Next() != "(" && Next() != "}"; --missing) {
      AFIELD_RETURN_IF_ERROR(SkipAlignmentNumber());
    }
    if (missing <= 0 || Next().empty()) return absl::OkStatus();
    return Error(face_line, "the face lacks ", missing,
                 " of its texture's numbers. End it like 'stone 0 0 0 1 1'.");
  }

  // Editors write nan and inf for the texture of a sliver.
  absl::Status SkipAlignmentNumber() {
    const std::string_view token = Next();
    if (!ParseFinite(token) && !token.ends_with("nan") && !token.ends_with("inf")) {
      return Unexpected("a number of the texture's alignment");
    }
    Skip(token.size());
    return absl::OkStatus();
  }

  std::string_view rest_;
  std::string_view path_;
  int line_ = 1;
  size_t brushes_ = 0;
  QuakeMap map_;
};

}  // namespace

bool LooksLikeQuakeMap(std::string_view text) { return MapParser(text, "").BeginsWithEntity(); }

absl::StatusOr<QuakeMap> ParseQuakeMap(std::string_view text, std::string_view path) {
  return MapParser(text, path).Parse();
}

}  // namespace afield
