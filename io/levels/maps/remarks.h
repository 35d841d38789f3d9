#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace afield {

// Gathers remarks about a file, so that a thousand alike take one line.
class Remarks {
 public:
  // `place` is where in the file, such as "line 12". A remark about the whole file has none.
  void Add(const std::string& remark, std::string_view place = "");
  // Sorted: "light (4: line 12, line 20, line 31, ...)".
  std::vector<std::string> Lines() const;

 private:
  struct Places {
    int64_t count = 0;
    std::string first_few;
  };
  std::map<std::string, Places> places_;
};

}  // namespace afield
