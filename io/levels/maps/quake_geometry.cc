#include "io/levels/maps/quake_geometry.h"

#include <algorithm>
#include <array>

#include "afield/random.h"
#include "afield/text.h"
#include "io/levels/maps/standing_room.h"

namespace afield {
namespace {

struct TextureHint {
  std::string_view word;
  Colour colour;
};

// The first word that a texture's name contains decides its colour.
constexpr auto kTextureHints = std::to_array<TextureHint>({
    {"red", {0.62, 0.2, 0.17}},    {"green", {0.25, 0.5, 0.25}},  {"blue", {0.22, 0.33, 0.62}},
    {"white", {0.88, 0.88, 0.86}}, {"grey", {0.55, 0.55, 0.55}},  {"gray", {0.55, 0.55, 0.55}},
    {"lava", {0.85, 0.35, 0.1}},   {"water", {0.2, 0.38, 0.52}},  {"light", {0.9, 0.86, 0.68}},
    {"grass", {0.3, 0.46, 0.22}},  {"lawn", {0.3, 0.46, 0.22}},   {"wood", {0.48, 0.33, 0.19}},
    {"plank", {0.54, 0.39, 0.23}}, {"crate", {0.58, 0.45, 0.26}}, {"brick", {0.55, 0.32, 0.25}},
    {"brk", {0.55, 0.32, 0.25}},   {"roof", {0.47, 0.26, 0.21}},  {"dirt", {0.4, 0.31, 0.22}},
    {"sand", {0.76, 0.68, 0.5}},   {"gravel", {0.5, 0.47, 0.42}}, {"rock", {0.43, 0.41, 0.38}},
    {"stone", {0.56, 0.55, 0.52}}, {"met", {0.4, 0.43, 0.47}},    {"tech", {0.36, 0.41, 0.45}},
});

// The name also seeds a shade, so that two kinds of brick can be told apart.
Colour ColourOfTexture(std::string_view texture) {
  const auto* hint = std::find_if(kTextureHints.begin(), kTextureHints.end(), [&](const auto& h) {
    return texture.find(h.word) != texture.npos;
  });
  const Colour base = hint != kTextureHints.end() ? hint->colour : Colour{0.56, 0.52, 0.46};
  const double shade = Random(0, texture).Uniform(0.8, 1.1);
  const auto shaded = [shade](double part) { return std::round(part * shade * 100) / 100; };
  return {shaded(base.red), shaded(base.green), shaded(base.blue)};
}

// Later games keep textures in folders: "common/clip".
std::string BareTexture(const std::string& texture) {
  return texture.substr(texture.rfind('/') + 1);
}

bool IsHiddenFace(std::string_view texture) {
  return texture == "skip" || texture == "hintskip" || texture == "caulk" || texture == "nodraw";
}

GeometryKind KindOfTexture(std::string_view texture) {
  if (texture == "black") return GeometryKind::kReal;
  const bool unseen = texture == "clip" || IsSky(texture) || IsHiddenFace(texture);
  return unseen ? GeometryKind::kClip : GeometryKind::kSolid;
}

// The texture that says what a brush is made of.
std::string MainTexture(const Brush& brush) {
  for (const Brush::Face& face : brush.faces) {
    if (!IsHiddenFace(face.texture)) return face.texture;
  }
  return brush.faces.front().texture;
}

}  // namespace

std::optional<Brush> QuakeGeometry::Enclose(const QuakeBrush& planes) {
  std::optional<Brush> brush = Brush::FromPlanes(planes, metres_per_unit_);
  if (!brush) {
    unsupported_.Add("brush whose faces enclose no space", Cat("line ", planes.line));
    return std::nullopt;
  }
  for (Brush::Face& face : brush->faces) face.texture = BareTexture(face.texture);
  return brush;
}

std::vector<Brush> QuakeGeometry::BrushesOf(const QuakeEntity& entity) {
  std::vector<Brush> brushes;
  for (const QuakeBrush& planes : entity.brushes) {
    std::optional<Brush> brush = Enclose(planes);
    if (brush && MainTexture(*brush) != "origin") brushes.push_back(*std::move(brush));
  }
  return brushes;
}

void QuakeGeometry::Add(const QuakeEntity& entity, bool is_world) {
  for (const QuakeBrush& planes : entity.brushes) {
    std::optional<Brush> brush = Enclose(planes);
    if (!brush) continue;
    const std::string main = MainTexture(*brush);
    if (is_world && main.starts_with('*')) {
      unsupported_.Add("liquid brush", Cat("line ", planes.line));
    } else if (main == "trigger" || main == "hint" || main == "origin") {
      unsupported_.Add(Cat(main, " brush"), Cat("line ", planes.line));
    } else {
      for (const Brush::Face& face : brush->faces) {
        ChunkFor(IsHiddenFace(face.texture) ? main : face.texture).AddConvexFace(face.corners_m);
      }
      solids_.push_back(*std::move(brush));
    }
  }
}

ChunkBuilder& QuakeGeometry::ChunkFor(const std::string& texture) {
  auto chunk = chunks_.find(texture);
  if (chunk == chunks_.end()) {
    const GeometryChunk empty{texture, KindOfTexture(texture), ColourOfTexture(texture)};
    chunk = chunks_.emplace(texture, empty).first;
  }
  return chunk->second;
}

std::vector<GeometryChunk> QuakeGeometry::TakeChunks() {
  std::vector<GeometryChunk> chunks;
  chunks.reserve(chunks_.size());
  for (auto& [texture, builder] : chunks_) chunks.push_back(std::move(builder).Finish());
  chunks_.clear();
  return chunks;
}

}  // namespace afield
