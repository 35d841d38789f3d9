#include "io/export/foxglove_schemas.h"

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

}  // namespace afield
