#include "io/formats/program_decoder.h"

#include <utility>

#include "afield/text.h"
#include "io/formats/line_decoder.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

void AddFileSamples(std::vector<FileSample> samples, int64_t place, DecodeReport& report,
                    Readings& out) {
  for (FileSample& sample : samples) {
    if (auto* fix = std::get_if<GnssFix>(&sample.payload)) *fix = CheckedFix(*fix).value_or(*fix);
    if (std::holds_alternative<StreamDeclaration>(sample.payload) ||
        std::holds_alternative<EndOfRun>(sample.payload)) {
      report.Skip(place, "only the importer declares a stream or ends the run");
    } else if (const std::optional<uint32_t> channel = report.ChannelFor(sample.device, place)) {
      out.push_back({*channel, sample.time, std::move(sample.payload), place});
    }
  }
}

class ProgramLineDecoder final : public LineDecoder {
 public:
  ProgramLineDecoder(DecodeReport report, FileFormat format)
      : LineDecoder(std::move(report)), format_(std::move(format)) {}

 private:
  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
    std::vector<FileSample> samples;
    if (const absl::Status status = format_.decode_line(line, samples); status.ok()) {
      AddFileSamples(std::move(samples), number, report_, out);
    } else {
      report_.Skip(number, std::string(status.message()));
    }
    return absl::OkStatus();
  }

  FileFormat format_;
};

class ProgramByteDecoder final : public Decoder {
 public:
  ProgramByteDecoder(DecodeReport report, FileFormat format)
      : Decoder(std::move(report)), format_(std::move(format)) {
    report_.place_name = "byte";
  }

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    constexpr size_t kLongestRecord = size_t{16} << 20;
    std::string_view rest = held_ += bytes;
    while (!rest.empty()) {
      std::vector<FileSample> samples;
      const absl::StatusOr<size_t> length = format_.decode_bytes(rest, samples);
      if (!length.ok()) return BadInput(report_.Where(offset_), ": ", length.status().message());
      if (*length == 0 || *length > rest.size()) break;
      AddFileSamples(std::move(samples), offset_, report_, out);
      rest.remove_prefix(*length);
      offset_ += static_cast<int64_t>(*length);
    }
    held_.erase(0, held_.size() - rest.size());
    if (held_.size() <= kLongestRecord) return absl::OkStatus();
    return BadInput(report_.Where(offset_), ": the record is longer than 16 MB. Check --format.");
  }

  absl::Status Finish(Readings& /*out*/) override {
    if (!held_.empty()) report_.Skip(offset_, "the last record is cut short");
    return absl::OkStatus();
  }

 private:
  FileFormat format_;
  std::string held_;
  int64_t offset_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> MakeProgramDecoder(std::string origin, const FileFormat& format) {
  DecodeReport report{
      .origin = std::move(origin), .format = format.name, .description = format.name};
  if (format.decode_line) return std::make_unique<ProgramLineDecoder>(std::move(report), format);
  return std::make_unique<ProgramByteDecoder>(std::move(report), format);
}

}  // namespace afield
