#pragma once

#include <algorithm>
#include <bit>
#include <string>

namespace afield {

template <typename... Numbers>
std::string Packed(std::endian order, Numbers... numbers) {
  const auto one = [order](auto number) {
    std::string bytes(reinterpret_cast<const char*>(&number), sizeof(number));
    if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
    return bytes;
  };
  return (one(numbers) + ...);
}

template <typename... Numbers>
std::string BigEndian(Numbers... numbers) {
  return Packed(std::endian::big, numbers...);
}

}  // namespace afield
