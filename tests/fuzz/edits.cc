#include "tests/fuzz/edits.h"

#include <algorithm>
#include <array>
#include <functional>

namespace afield {
namespace {

// The root comes first. Only the start of a long array is listed, or vertices would get every edit.
void ListNodes(const Value& node, std::vector<const Value*>& nodes) {
  constexpr size_t kMostItems = 12;
  nodes.push_back(&node);
  if (const Value::Array* items = node.array()) {
    for (size_t i = 0; i < std::min(items->size(), kMostItems); ++i) ListNodes((*items)[i], nodes);
  } else if (const Value::Object* members = node.object()) {
    for (const Value::Member& member : *members) ListNodes(member.value, nodes);
  }
}

// A member that is replaced by null is dropped.
Value Replaced(const Value& node, const Value* old, const Value& replacement) {
  if (&node == old) return replacement;
  if (const Value::Array* items = node.array()) {
    Value::Array copy;
    for (const Value& item : *items) copy.push_back(Replaced(item, old, replacement));
    return copy;
  }
  if (const Value::Object* members = node.object()) {
    Value::Object copy;
    for (const Value::Member& member : *members) {
      if (&member.value == old && replacement.is_null()) continue;
      copy.push_back({member.key, Replaced(member.value, old, replacement)});
    }
    return copy;
  }
  return node;
}

Value Replacement(const Value& old, const Value& other, FuzzChoices& choices) {
  switch (choices.Below(8)) {
    case 0:
      return {};
    case 1:
    case 2:
      return other;
    default:
      break;
  }
  if (const bool* flag = old.flag()) return !*flag;
  if (old.number() != nullptr) return choices.AwkwardNumber();
  if (const std::string* text = old.text()) return choices.Below(2) == 0 ? "" : *text + *text;
  if (const Value::Array* items = old.array()) {
    Value::Array resized;
    const size_t count =
        items->empty() ? 0 : choices.Below(std::min<size_t>(2 * items->size(), 40) + 1);
    for (size_t i = 0; i < count; ++i) resized.push_back((*items)[i % items->size()]);
    return resized;
  }
  return Value::Object{};
}

}  // namespace

size_t FuzzChoices::Below(size_t count) {
  size_t number = 0;
  for (int i = 0; i < 2 && !rest_.empty(); ++i) {
    number = number * 256 + static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
  }
  return number % count;
}

double FuzzChoices::AwkwardNumber() {
  static constexpr std::array kNumbers{0.0,          1.0,    2.0,  0.5,   17.0, 90.0,
                                       1000.0,       1e-300, 1e-9, 1e-3,  1e5,  1e7,
                                       2147483648.0, 1e10,   1e19, 1e154, 1e308};
  const size_t choice = Below(3 * kNumbers.size());
  return kNumbers.at(choice / 3) * (choice % 3 == 2 ? -1 : 1);
}

Value Edited(Value tree, FuzzChoices& choices) {
  for (int edit = 0; edit < 8 && !choices.empty(); ++edit) {
    std::vector<const Value*> nodes;
    ListNodes(tree, nodes);
    const Value* old = nodes[choices.Below(nodes.size())];
    const Value* other = nodes[choices.Below(nodes.size())];
    tree = Replaced(tree, old, Replacement(*old, *other, choices));
  }
  return tree;
}

}  // namespace afield
