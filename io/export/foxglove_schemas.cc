#include "io/export/foxglove_schemas.h"

#include "afield/text.h"
#include "io/base/json.h"

namespace afield {
namespace {

Value SchemaOfType(const char* type) { return Value::Object{{"type", type}}; }

Value SchemaOfObject(Value::Object properties) {
  return Value::Object{{"type", "object"}, {"properties", std::move(properties)}};
}

Value SchemaOfList(Value item) {
  return Value::Object{{"type", "array"}, {"items", std::move(item)}};
}

// The parts that the messages share.
struct SchemaParts {
  Value number = SchemaOfType("number");
  Value integer = SchemaOfType("integer");
  Value text = SchemaOfType("string");
  Value flag = SchemaOfType("boolean");
  Value time = SchemaOfObject({{"sec", integer}, {"nsec", integer}});
  Value vector = SchemaOfObject({{"x", number}, {"y", number}, {"z", number}});
  Value rotation = SchemaOfObject({{"x", number}, {"y", number}, {"z", number}, {"w", number}});
  Value pose = SchemaOfObject({{"position", vector}, {"orientation", rotation}});
  Value colour = SchemaOfObject({{"r", number}, {"g", number}, {"b", number}, {"a", number}});

  Value Primitives(Value::Object own) const {
    own.insert(own.end(), {{"pose", pose}, {"color", colour}});
    return SchemaOfList(SchemaOfObject(std::move(own)));
  }

  Value Meshes(Value::Object own) const {
    own.insert(own.end(), {{"points", SchemaOfList(vector)},
                           {"colors", SchemaOfList(colour)},
                           {"indices", SchemaOfList(integer)}});
    return Primitives(std::move(own));
  }

  Value Entity() const {
    return SchemaOfObject(
        {{"timestamp", time},
         {"frame_id", text},
         {"id", text},
         {"lifetime", time},
         {"frame_locked", flag},
         {"metadata", SchemaOfList(SchemaOfObject({{"key", text}, {"value", text}}))},
         {"arrows", Primitives({})},
         {"cubes", Primitives({{"size", vector}})},
         {"spheres", Primitives({{"size", vector}})},
         {"cylinders",
          Primitives({{"size", vector}, {"bottom_scale", number}, {"top_scale", number}})},
         {"lines", Meshes({{"type", integer}, {"thickness", number}, {"scale_invariant", flag}})},
         {"triangles", Meshes({})},
         {"texts", Primitives({{"billboard", flag},
                               {"font_size", number},
                               {"scale_invariant", flag},
                               {"text", text}})},
         {"models", Primitives({})}});
  }
};

McapSchema NamedSchema(const char* name, Value::Object properties) {
  Value schema = SchemaOfObject(std::move(properties));
  schema["title"] = name;
  return {name, "jsonschema", ToJson(schema)};
}

}  // namespace

McapSchema FoxgloveSchema(FoxgloveType type) {
  const SchemaParts is;
  switch (type) {
    case FoxgloveType::kFrameTransforms:
      return NamedSchema(
          "foxglove.FrameTransforms",
          {{"transforms", SchemaOfList(SchemaOfObject({{"timestamp", is.time},
                                                       {"parent_frame_id", is.text},
                                                       {"child_frame_id", is.text},
                                                       {"translation", is.vector},
                                                       {"rotation", is.rotation}}))}});
    case FoxgloveType::kPoseInFrame:
      return NamedSchema("foxglove.PoseInFrame",
                         {{"timestamp", is.time}, {"frame_id", is.text}, {"pose", is.pose}});
    case FoxgloveType::kLocationFix:
      return NamedSchema("foxglove.LocationFix", {{"timestamp", is.time},
                                                  {"frame_id", is.text},
                                                  {"latitude", is.number},
                                                  {"longitude", is.number},
                                                  {"altitude", is.number},
                                                  {"position_covariance", SchemaOfList(is.number)},
                                                  {"position_covariance_type", is.integer}});
    case FoxgloveType::kSceneUpdate:
      return NamedSchema(
          "foxglove.SceneUpdate",
          {{"deletions", SchemaOfList(SchemaOfObject(
                             {{"timestamp", is.time}, {"type", is.integer}, {"id", is.text}}))},
           {"entities", SchemaOfList(is.Entity())}});
    case FoxgloveType::kLog:
      break;
  }
  return NamedSchema("foxglove.Log", {{"timestamp", is.time},
                                      {"level", is.integer},
                                      {"message", is.text},
                                      {"name", is.text},
                                      {"file", is.text},
                                      {"line", is.integer}});
}

std::string FoxgloveText(std::string_view text) {
  std::string json;
  AppendJsonString(text, json);
  return json;
}

std::string FoxgloveNumber(double number, int decimals) {
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  const double rounded = std::floor(number * scale + 0.5) / scale;
  std::string json;
  AppendJsonNumber(std::isfinite(rounded) ? rounded : 0, json);
  return json;
}

std::string FoxgloveTime(Time time) {
  return Cat(R"({"sec":)", time.ns / kNanosecondsPerSecond, R"(,"nsec":)",
             time.ns % kNanosecondsPerSecond, "}");
}

std::string FoxgloveVector(Vec3 v) {
  return Cat(R"({"x":)", FoxgloveNumber(v.x), R"(,"y":)", FoxgloveNumber(v.y), R"(,"z":)",
             FoxgloveNumber(v.z), "}");
}

std::string FoxgloveRotation(const Quat& q) {
  return Cat(R"({"x":)", FoxgloveNumber(q.x, 5), R"(,"y":)", FoxgloveNumber(q.y, 5), R"(,"z":)",
             FoxgloveNumber(q.z, 5), R"(,"w":)", FoxgloveNumber(q.w, 5), "}");
}

std::string FoxglovePose(const Pose& pose) {
  return Cat(R"({"position":)", FoxgloveVector(pose.position_m), R"(,"orientation":)",
             FoxgloveRotation(pose.orientation), "}");
}

std::string FoxgloveColour(const Colour& colour) {
  return Cat(R"({"r":)", FoxgloveNumber(colour.red, 3), R"(,"g":)", FoxgloveNumber(colour.green, 3),
             R"(,"b":)", FoxgloveNumber(colour.blue, 3), R"(,"a":)",
             FoxgloveNumber(colour.alpha, 3), "}");
}

}  // namespace afield
