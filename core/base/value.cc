#include "afield/value.h"

namespace afield {

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(double number) : data_(number) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(Vec3 v) : data_(Array{v.x, v.y, v.z}) {}
Value::Value(const Quat& q) : data_(Array{q.x, q.y, q.z, q.w}) {}
Value::Value(Array items) : data_(std::move(items)) {}
Value::Value(Object members) : data_(std::move(members)) {}

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

// Both assignments go through a temporary, because `other` may be a part of this value.
Value& Value::operator=(const Value& other) { return *this = Value(other); }

Value& Value::operator=(Value&& other) noexcept {
  Value taken(std::move(other));
  data_ = std::move(taken.data_);
  return *this;
}

const Value* Value::Find(std::string_view key) const {
  if (const Object* members = object()) {
    for (const Member& member : *members) {
      if (member.key == key) return &member.value;
    }
  }
  return nullptr;
}

Value& Value::operator[](std::string_view key) {
  if (object() == nullptr) data_ = Object{};
  auto& members = std::get<Object>(data_);
  for (Member& member : members) {
    if (member.key == key) return member.value;
  }
  members.push_back({std::string(key), Value()});
  return members.back().value;
}

void Value::Append(Value item) {
  if (array() == nullptr) data_ = Array{};
  std::get<Array>(data_).push_back(std::move(item));
}

void Value::Merge(const Value& patch) {
  if (patch.object() == nullptr) {
    *this = patch;
    return;
  }
  if (object() == nullptr) data_ = Object{};
  for (const Member& change : *patch.object()) {
    if (change.value.is_null()) {
      std::erase_if(std::get<Object>(data_),
                    [&change](const Member& member) { return member.key == change.key; });
    } else {
      (*this)[change.key].Merge(change.value);
    }
  }
}

bool Value::operator==(const Value& other) const { return data_ == other.data_; }

}  // namespace afield
