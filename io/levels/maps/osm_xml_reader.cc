// libosmium reads XML too, but cannot say on which line a value is wrong.
#include <algorithm>
#include <charconv>
#include <limits>
#include <new>
#include <pugixml.hpp>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/levels/maps/osm_data.h"
#include "io/levels/maps/text_number.h"

namespace afield {
namespace {

class OsmXmlReader {
 public:
  OsmXmlReader(std::string_view text, std::string_view path) : text_(text), path_(path) {}

  absl::StatusOr<OsmData> Read() && {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!parsed) {
      const bool at_end = text_.find("</osm>") == text_.npos;
      Fail(parsed.offset, Cat("this is not well-formed XML: ", parsed.description(), ". ",
                              at_end ? "The file is cut short: download it again."
                                     : "Correct the line, or download the file again."));
      return status_;
    }
    for (const pugi::xml_node element : document.child("osm").children()) {
      if (Is(element.attribute("action").value(), "delete") ||
          Is(element.attribute("visible").value(), "false")) {
        continue;
      }
      if (Is(element.name(), "node")) ReadNode(element);
      if (Is(element.name(), "way")) ReadWay(element, data_.ways[Id(element, "id")]);
      if (Is(element.name(), "relation")) ReadRelation(element);
      if (!status_.ok()) return status_;
    }
    return std::move(data_);
  }

 private:
  static bool Is(std::string_view text, std::string_view wanted) { return text == wanted; }

  void Fail(ptrdiff_t offset, std::string_view message) {
    if (!status_.ok()) return;
    const std::string_view before = text_.substr(0, static_cast<size_t>(offset));
    status_ =
        BadInput(path_, ":", std::count(before.begin(), before.end(), '\n') + 1, ": ", message);
  }

  void FailAttribute(pugi::xml_node element, const char* name, std::string_view wanted) {
    const pugi::xml_attribute attribute = element.attribute(name);
    const std::string found =
        attribute.empty() ? Cat("no ", name) : Cat(name, "=\"", attribute.value(), "\"");
    Fail(element.offset_debug(), Cat("<", element.name(), "> has ", found, ". Give ", wanted, "."));
  }

  int64_t Id(pugi::xml_node element, const char* name) {
    const std::string_view text = element.attribute(name).value();
    int64_t id = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
    if (error != std::errc() || end != text.data() + text.size()) {
      FailAttribute(element, name, "a whole number");
    }
    return id;
  }

  double Angle(pugi::xml_node element, const char* name, double limit_deg) {
    const std::optional<double> degrees = NumberIn(element.attribute(name).value());
    if (degrees && std::abs(*degrees) <= limit_deg) return *degrees;
    FailAttribute(element, name, Cat("degrees from ", -limit_deg, " to ", limit_deg));
    return 0;
  }

  Geodetic PlaceOf(pugi::xml_node element) {
    return {Angle(element, "lat", 90), Angle(element, "lon", 180)};
  }

  static MapTags TagsOf(pugi::xml_node element) {
    MapTags tags;
    for (const pugi::xml_node tag : element.children("tag")) {
      tags[tag.attribute("k").value()] = tag.attribute("v").value();
    }
    return tags;
  }

  void ReadNode(pugi::xml_node element) {
    const int64_t id = Id(element, "id");
    data_.places[id] = PlaceOf(element);
    if (!element.child("tag").empty()) data_.tagged_nodes[id] = TagsOf(element);
  }

  // Overpass repeats ways without their tags, and can give a node's place where it is used.
  void ReadWay(pugi::xml_node element, OsmData::Way& way) {
    way.tags.merge(TagsOf(element));
    way.nodes.clear();
    for (const pugi::xml_node use : element.children("nd")) {
      const bool has_place = !use.attribute("lat").empty();
      const bool is_nameless = has_place && use.attribute("ref").empty();
      way.nodes.push_back(is_nameless ? next_made_up_id_++ : Id(use, "ref"));
      if (has_place) data_.places[way.nodes.back()] = PlaceOf(use);
    }
  }

  void ReadRelation(pugi::xml_node element) {
    OsmData::Relation& relation = data_.relations[Id(element, "id")];
    relation.tags.merge(TagsOf(element));
    for (const pugi::xml_node member : element.children("member")) {
      if (!Is(member.attribute("type").value(), "way")) continue;
      const int64_t way = Id(member, "ref");
      relation.members.push_back({way, Is(member.attribute("role").value(), "inner")});
      if (!member.child("nd").empty()) ReadWay(member, data_.ways[way]);
    }
  }

  std::string_view text_;
  std::string_view path_;
  OsmData data_;
  int64_t next_made_up_id_ = std::numeric_limits<int64_t>::min();
  absl::Status status_;
};

}  // namespace

absl::StatusOr<OsmData> ReadOsmXml(std::string_view text, std::string_view path) {
  const auto marks = static_cast<size_t>(std::count(text.begin(), text.end(), '<'));
  AFIELD_RETURN_IF_ERROR(CheckOsmSize(marks, path));
  return OsmXmlReader(text, path).Read();
}

}  // namespace afield
