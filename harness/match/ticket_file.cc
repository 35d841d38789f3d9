#include "harness/match/ticket_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/base/text_encoding.h"
#include "io/net/wire_bytes.h"

namespace afield {
namespace {

constexpr size_t kMaxTicketFileBytes = 4096;
constexpr off_t kTicketsPerPort = 256;

bool LockByte(const Descriptor& file, off_t offset, int command) {
  struct flock range {};
  range.l_type = F_WRLCK;
  range.l_start = offset;
  range.l_len = 1;
  return fcntl(file.get(), command, &range) == 0;
}

absl::Status TicketFileError(const std::string& path) {
  return BadInput(path, ": ", std::strerror(errno), ". Give another place with --ticket-file.");
}

absl::StatusOr<Descriptor> OpenTicketFile(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600));
  if (!file.is_open()) return TicketFileError(path);
  return file;
}

// Two programs that start together must end up with the same secret.
absl::StatusOr<std::string> ReadOrMakeSecret(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(const Descriptor file, OpenTicketFile(path));
  if (!LockByte(file, 0, F_OFD_SETLKW)) return TicketFileError(path);
  AFIELD_ASSIGN_OR_RETURN(std::string text, ReadWholeFile(path, kMaxTicketFileBytes));
  if (text.empty()) {
    text = absl::BytesToHexString(std::string(WireText(RandomSecret()))) + "\n";
    if (write(file.get(), text.data(), text.size()) != std::ssize(text))
      return TicketFileError(path);
  }
  text = ToUtf8(text);
  absl::StripAsciiWhitespace(&text);
  if (text.size() != 2 * sizeof(Secret) ||
      text.find_first_not_of("0123456789abcdef") != text.npos) {
    return BadInput(path, ": this is not a ticket file, which holds 64 hexadecimal digits. ",
                    "Name a file that does not exist yet, and it will be made.");
  }
  return text;
}

}  // namespace

std::string DefaultTicketFile() {
  const char* const state = std::getenv("XDG_STATE_HOME");
  const char* const home = std::getenv("HOME");
  if (state != nullptr && *state != '\0') return Cat(state, "/afield/ticket");
  return home != nullptr && *home != '\0' ? Cat(home, "/.local/state/afield/ticket") : "";
}

absl::StatusOr<ClaimedTicket> ClaimTicket(const std::string& path, uint16_t port) {
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  AFIELD_ASSIGN_OR_RETURN(const std::string secret, ReadOrMakeSecret(path));
  AFIELD_ASSIGN_OR_RETURN(Descriptor file, OpenTicketFile(path));
  // Bytes far beyond the file's end can be locked too.
  const off_t first = 1 + off_t{port} * kTicketsPerPort;
  for (off_t number = 0; number < kTicketsPerPort; ++number) {
    if (!LockByte(file, first + number, F_OFD_SETLK)) continue;
    return ClaimedTicket{DeriveSecret({}, "ticket file", Cat(secret, " ", number)),
                         std::move(file)};
  }
  return TicketFileError(path);
}

}  // namespace afield
