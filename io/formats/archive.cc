#include "io/formats/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/formats/decoder.h"
#include "io/formats/words.h"

namespace afield {
namespace {

namespace fs = std::filesystem;

// Logs shrink to a third or a thirtieth. What expands much further is made to.
constexpr uint64_t kMostExpansion = 100;
constexpr uint64_t kBytesOfAnyExpansion = uint64_t{128} << 20;
constexpr int kMostArchiveEntries = 200'000;
constexpr size_t kMostUnpackedFiles = 10'000;

bool IsCompressed(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B\x08") || bytes.starts_with("\x28\xB5\x2F\xFD") ||
         bytes.starts_with("\xFD\x37zXZ") ||
         (bytes.starts_with("BZh") && bytes.size() >= 10 && bytes.substr(4, 6) == "1AY&SY");
}

bool IsZip(std::string_view bytes) {
  return bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06");
}

bool IsTar(std::string_view bytes) {
  return bytes.size() > 512 && bytes.substr(257, 5) == "ustar" && bytes[99] == '\0';
}

std::string ExtensionOf(const fs::path& path) { return Lowered(path.extension().string()); }

// The name of what a compressed file holds.
fs::path WithoutCompression(const fs::path& name) {
  return IsAmong(ExtensionOf(name), ".gz .gzip .bz2 .zst .zstd .xz")
             ? name.parent_path() / name.stem()
             : name;
}

bool IsUnwanted(const fs::path& name) {
  return IsAmong(ExtensionOf(name), ".png .jpg .jpeg .heic .pgm .exr .mp4 .mov .m4a .wav") ||
         std::any_of(name.begin(), name.end(), [](const fs::path& part) {
           return part.native().starts_with('.') || part == "__MACOSX";
         });
}

}  // namespace

// One archive or compressed file.
class Unpacker::Job {
 public:
  Job(Unpacker& owner, Contents& contents) : owner_(owner), contents_(contents) {}

  // `name` is what a compressed file holds. One that is itself unpacked adds nothing to the budget.
  absl::Status Run(const std::string& path, const fs::path& name, bool is_inner) {
    AFIELD_ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
    if (!is_inner) owner_.packed_bytes_ += file.size();
    AFIELD_ASSIGN_OR_RETURN(const size_t count, file.Read(0, block_));
    const std::string_view start(block_.data(), count);
    const bool is_zip = IsZip(start);
    const bool is_tar = IsTar(start) || ExtensionOf(name) == ".tar" ||
                        IsAmong(ExtensionOf(path), ".tgz .tbz .tbz2 .txz .tzst");
    const bool is_single = is_inner || (!is_zip && !is_tar);
    archive* const in = archive_.get();
    // Where the library lacks one of these, it warns, and would start a program for it.
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_zstd, archive_read_support_filter_xz,
                               is_single ? archive_read_support_format_raw
                               : is_zip  ? archive_read_support_format_zip_seekable
                                         : archive_read_support_format_tar}) {
      if (support(in) != ARCHIVE_OK) return Damage();
    }
    if (archive_read_open_filename(in, path.c_str(), block_.size()) != ARCHIVE_OK) return Damage();
    for (int entries = 0;; ++entries) {
      archive_entry* entry = nullptr;
      const int result = archive_read_next_header(in, &entry);
      if (result == ARCHIVE_EOF) return absl::OkStatus();
      if (result < ARCHIVE_WARN) return Damage();
      if (entries == kMostArchiveEntries || contents_.files.size() == kMostUnpackedFiles) {
        return Refusal(Cat("it holds more than the limit of ", kMostUnpackedFiles, " files, or ",
                           kMostArchiveEntries, " with pictures and folders"));
      }
      if (is_single && !is_inner) contents_.root = name;
      const fs::path target = is_single ? name : TargetOf(entry);
      // Only in a zip can an entry be passed without unpacking it.
      if (!target.empty() || !is_zip) AFIELD_RETURN_IF_ERROR(Copy(target, is_zip));
    }
  }

 private:
  // Empty for what is left out. Nothing can lead out of the folder, since ".." is hidden.
  fs::path TargetOf(archive_entry* entry) const {
    const char* text = archive_entry_pathname(entry);
    if (text == nullptr || archive_entry_filetype(entry) != AE_IFREG) return {};
    const fs::path name =
        fs::path(absl::StrReplaceAll(text, {{"\\", "/"}})).lexically_normal().relative_path();
    return !name.has_filename() || IsUnwanted(name) ? fs::path() : contents_.root / name;
  }

  absl::Status Copy(const fs::path& target, bool is_zip) {
    std::ofstream out;
    if (!target.empty()) {
      std::error_code error;
      fs::create_directories(target.parent_path(), error);
      out.open(target, std::ios::binary);
      contents_.files.push_back(target);
    }
    for (la_ssize_t count = 1; count > 0 && out.good();) {
      count = archive_read_data(archive_.get(), block_.data(), block_.size());
      if (count < 0) return Damage();
      // A tar's headers are compressed too, and its holes are not.
      const int64_t stream_bytes = is_zip ? 0 : archive_filter_bytes(archive_.get(), 0);
      const int64_t more = std::max<int64_t>(count, stream_bytes - counted_bytes_);
      counted_bytes_ += more;
      AFIELD_RETURN_IF_ERROR(Spend(static_cast<uint64_t>(more)));
      if (!target.empty()) out.write(block_.data(), count).flush();
    }
    if (out.good()) return absl::OkStatus();
    return BadInput(contents_.packed_path, ": cannot be unpacked into ",
                    fs::path(owner_.folder_).parent_path().string(), ": ", std::strerror(errno),
                    ". Set TMPDIR to a folder with room, or unpack it yourself.");
  }

  absl::Status Spend(uint64_t bytes) {
    const uint64_t total = owner_.unpacked_bytes_ += bytes;
    if (total > owner_.most_bytes_) {
      return Refusal(Cat("it expands past the limit of ", owner_.most_bytes_ >> 20, " MiB"));
    }
    if (total <= std::max(kBytesOfAnyExpansion, kMostExpansion * owner_.packed_bytes_)) {
      return absl::OkStatus();
    }
    return Refusal(Cat("it expands past the limit of ", kMostExpansion, " times its size"));
  }

  absl::Status Refusal(std::string_view cause) const {
    return BadInput(contents_.packed_path, ": ", cause, ". If you trust it, unpack it yourself.");
  }

  absl::Status Damage() const {
    const char* cause = archive_error_string(archive_.get());
    return BadInput(contents_.packed_path,
                    ": it cannot be unpacked: ", Excerpt(cause != nullptr ? cause : ""),
                    ". If it is cut short or damaged, copy it again. If it has a password, unpack "
                    "it yourself.");
  }

  Unpacker& owner_;
  Contents& contents_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  std::vector<char> block_ = std::vector<char>(size_t{256} << 10);
  int64_t counted_bytes_ = 0;
};

bool IsPacked(std::string_view bytes) {
  return IsCompressed(bytes) || IsZip(bytes) || IsTar(bytes);
}

Unpacker::~Unpacker() {
  std::error_code error;
  if (!folder_.empty()) fs::remove_all(folder_, error);
}

std::string Unpacker::Contents::Shown(std::string_view text) const {
  return absl::StrReplaceAll(ForAbseil(text), {{root, packed_path}});
}

absl::StatusOr<Unpacker::Contents> Unpacker::Unpack(const std::string& path) {
  if (folder_.empty()) {
    std::error_code error;
    std::string pattern = fs::absolute(fs::temp_directory_path(error) / "afield-XXXXXX", error);
    if (error || mkdtemp(pattern.data()) == nullptr) {
      return BadInput(path, ": there is nowhere to unpack it. Set TMPDIR to a folder with room.");
    }
    folder_ = fs::canonical(pattern, error);
  }
  // The library gives a name in the thread's locale, and in the C locale only if it is ASCII.
  const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [utf8, before = uselocale(utf8)] {
    uselocale(before);
    if (utf8 != nullptr) freelocale(utf8);
  };
  Contents contents{path, Cat(folder_, "/", ++archives_, ".d")};
  const fs::path name = contents.root / WithoutCompression(fs::path(path).filename());
  AFIELD_RETURN_IF_ERROR(Job(*this, contents).Run(path, name, false));
  std::ranges::sort(contents.files);
  contents.files.erase(std::unique(contents.files.begin(), contents.files.end()),
                       contents.files.end());
  for (const std::string& file : std::vector(contents.files)) {
    const fs::path plain = WithoutCompression(file);
    if (plain == file || file == contents.root) continue;
    std::erase(contents.files, file);
    std::error_code error;
    if (!fs::exists(plain, error))
      AFIELD_RETURN_IF_ERROR(Job(*this, contents).Run(file, plain, true));
    fs::remove(file, error);
  }
  std::ranges::sort(contents.files);
  if (contents.files.empty()) {
    return BadInput(path, ": it is empty, or holds only pictures and films. Check the export.");
  }
  return contents;
}

}  // namespace afield
