#include "core/tracking/stored_value.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace afield {
namespace {

// A container's contents follow it, one level deeper.
struct StoredNode {
  enum class Container : uint8_t { kArray, kObject };

  uint32_t depth = 0;
  std::string key;
  std::variant<std::monostate, bool, double, std::string, Container> data;

  void Visit(StateVisitor& state) {
    state.Field("depth", depth);
    state.Field("key", key);
    state.Field("data", data);
  }
};

void Flatten(const Value& value, const std::string& key, uint32_t depth,
             std::vector<StoredNode>& nodes) {
  StoredNode& node = nodes.emplace_back(StoredNode{depth, key, {}});
  if (const bool* flag = value.flag()) {
    node.data = *flag;
  } else if (const double* number = value.number()) {
    node.data = *number;
  } else if (const std::string* text = value.text()) {
    node.data = *text;
  } else if (const Value::Array* items = value.array()) {
    node.data = StoredNode::Container::kArray;
    for (const Value& item : *items) Flatten(item, "", depth + 1, nodes);
  } else if (const Value::Object* members = value.object()) {
    node.data = StoredNode::Container::kObject;
    for (const Value::Member& member : *members)
      Flatten(member.value, member.key, depth + 1, nodes);
  }
}

// Reads the node at `next` and all that it contains.
Value Unflatten(const std::vector<StoredNode>& nodes, size_t& next) {
  const StoredNode& node = nodes[next++];
  if (const auto* flag = std::get_if<bool>(&node.data)) return *flag;
  if (const auto* number = std::get_if<double>(&node.data)) return *number;
  if (const auto* text = std::get_if<std::string>(&node.data)) return *text;
  const auto* container = std::get_if<StoredNode::Container>(&node.data);
  if (container == nullptr) return {};
  Value::Array items;
  Value::Object members;
  while (next < nodes.size() && nodes[next].depth > node.depth) {
    const std::string& key = nodes[next].key;
    if (*container == StoredNode::Container::kArray) {
      items.push_back(Unflatten(nodes, next));
    } else {
      members.push_back({key, Unflatten(nodes, next)});
    }
  }
  if (*container == StoredNode::Container::kArray) return items;
  return members;
}

}  // namespace

void VisitValue(StateVisitor& state, std::string_view name, Value& value) {
  std::vector<StoredNode> nodes;
  if (!state.restoring() && !value.is_null()) Flatten(value, "", 0, nodes);
  state.Field(name, nodes);
  if (!state.restoring()) return;
  // Far beyond what any reader of JSON lets through, and far within the stack.
  constexpr uint32_t kDeepestNode = 1000;
  if (std::any_of(nodes.begin(), nodes.end(),
                  [](const StoredNode& node) { return node.depth > kDeepestNode; })) {
    state.Refuse();
    nodes.clear();
  }
  size_t next = 0;
  value = nodes.empty() ? Value() : Unflatten(nodes, next);
}

}  // namespace afield
