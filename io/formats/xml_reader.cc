#include "io/formats/xml_reader.h"

#include <expat.h>

#include "absl/strings/match.h"
#include "afield/text.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// Expat holds every open element, and the whole of an unfinished tag or comment.
constexpr int kDeepestXmlElement = 64;
constexpr size_t kLongestXmlMarkup = size_t{1} << 20;

std::string LocalName(std::string_view name) { return Lowered(name.substr(name.rfind(':') + 1)); }

}  // namespace

XmlReader::XmlReader(std::string origin, const char* encoding)
    : origin_(std::move(origin)), parser_(XML_ParserCreate(encoding), XML_ParserFree) {
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(), [](void* data, const char* name, const char** pairs) {
    XmlReader& self = *static_cast<XmlReader*>(data);
    self.unfinished_bytes_ = 0;
    self.text_.clear();
    self.attributes_ = pairs;
    if (++self.depth_ <= kDeepestXmlElement) return self.OnStart(LocalName(name));
    self.Fail(Cat("elements nest more than ", kDeepestXmlElement, " deep. Export it again."));
  });
  XML_SetEndElementHandler(parser_.get(), [](void* data, const char* name) {
    XmlReader& self = *static_cast<XmlReader*>(data);
    self.OnEnd(LocalName(name), self.text_);
    self.is_whole_ = --self.depth_ == 0;
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* data, const char* text, int length) {
    XmlReader& self = *static_cast<XmlReader*>(data);
    self.unfinished_bytes_ = 0;
    if (self.text_.size() < 1000) self.text_.append(text, static_cast<size_t>(length));
  });
}

absl::Status XmlReader::Parse(std::string_view bytes) {
  // XML allows nothing before its declaration, but files have blank lines there.
  for (; !begun_ && !bytes.empty() && bytes.front() != '<'; bytes.remove_prefix(1)) {
    lines_before_ += bytes.front() == '\n' ? 1 : 0;
  }
  while (!bytes.empty() && status_.ok() && !has_extra_) {
    const std::string_view piece = bytes.substr(0, size_t{64} << 10);
    bytes.remove_prefix(piece.size());
    begun_ = true;
    unfinished_bytes_ += piece.size();
    const bool is_broken =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), 0) != XML_STATUS_OK;
    if (is_whole_) {
      has_extra_ = is_broken || unfinished_bytes_ > kLongestXmlMarkup;
    } else if (is_broken) {
      Fail(Cat("the XML is broken: ", XML_ErrorString(XML_GetErrorCode(parser_.get())),
               ". Mend that line, or export it again."));
    } else if (unfinished_bytes_ > kLongestXmlMarkup) {
      Fail("a tag or comment is longer than the limit of 1 MiB. Export it again.");
    }
  }
  return status_;
}

void XmlReader::Fail(std::string_view message) {
  status_.Update(BadInput(origin_, ":", Line(), ": ", message));
  XML_StopParser(parser_.get(), XML_FALSE);
}

int64_t XmlReader::Line() const {
  return lines_before_ + static_cast<int64_t>(XML_GetCurrentLineNumber(parser_.get()));
}

std::optional<std::string_view> XmlReader::Attribute(std::string_view name) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    if (absl::EqualsIgnoreCase(pair[0], ForAbseil(name))) return pair[1];
  }
  return std::nullopt;
}

}  // namespace afield
