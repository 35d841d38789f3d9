// XML as a stream of elements, through expat: the base of the readers of GPX, TCX and
// OpenStreetMap. It follows no external entity, and its memory does not grow with the file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

struct XML_ParserStruct;

namespace afield {

class XmlReader {
 public:
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;
  virtual ~XmlReader() = default;

 protected:
  // `encoding` overrides the one that the file declares.
  XmlReader(std::string origin, const char* encoding);

  // Takes the next bytes, which may be cut anywhere. An error names the line.
  absl::Status Parse(std::string_view bytes);
  // Ends the parse with an error at this line.
  void Fail(std::string_view message);
  int64_t Line() const;
  // Of the element that is starting.
  std::optional<std::string_view> Attribute(std::string_view name) const;

  // Names are in lower case, without the prefix of their namespace. `text` is the start of what
  // came after the last opening tag.
  virtual void OnStart(std::string_view name) = 0;
  virtual void OnEnd(std::string_view /*name*/, std::string_view /*text*/) {}

  int depth_ = 0;           // The root's is 1.
  bool is_whole_ = false;   // The root has ended.
  bool has_extra_ = false;  // Something follows the root, and is ignored.

 private:
  std::string origin_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  absl::Status status_;
  const char** attributes_ = nullptr;
  std::string text_;
  int64_t lines_before_ = 0;
  size_t unfinished_bytes_ = 0;  // Fed since expat last told of anything.
  bool begun_ = false;
};

}  // namespace afield
