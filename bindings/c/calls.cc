#include "bindings/c/calls.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include "afield/text.h"
#include "afield/utf8.h"
#include "io/host/recorder.h"

namespace afield::c_api {
namespace {

// Plain characters, so that reporting allocates nothing, and a thread's end runs no code of a
// library that an editor may have unloaded.
thread_local std::array<char, 8192> last_error{};

afield_result Fail(afield_result code, std::string_view message) {
  const std::string_view shown = ClipUtf8(message, last_error.size() - 1);
  last_error[shown.copy(last_error.data(), shown.size())] = '\0';
  return code;
}

afield_result CodeOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  if (code == kInvalidArgument || code == kOutOfRange || code == kUnimplemented)
    return AFIELD_BAD_INPUT;
  if (code == kPermissionDenied) return AFIELD_BAD_HANDLE;
  if (code == kNotFound) return AFIELD_NOT_FOUND;
  if (code == kFailedPrecondition) return AFIELD_WRONG_STATE;
  if (code == kResourceExhausted) return AFIELD_LIMIT;
  if (code == kDataLoss) return AFIELD_DATA_LOSS;
  return code == kUnavailable || code == kAlreadyExists ? AFIELD_CANNOT_WRITE : AFIELD_INTERNAL;
}

struct HandleTable {
  std::mutex mutex;
  std::vector<uint64_t> freed;
  uint64_t used = 0;
  uint64_t generation = 0;
};

// Never destroyed, like the slots.
HandleTable& Handles() {
  static auto* const table = new HandleTable;
  return *table;
}

}  // namespace

afield_result Report(const absl::Status& failure) noexcept {
  return Fail(CodeOf(failure.code()), {failure.message().data(), failure.message().size()});
}

afield_result ReportException() noexcept {
  try {
    throw;
  } catch (const GameFailed& failure) {
    return Fail(AFIELD_GAME_FAILED, failure.what());
  } catch (const std::bad_alloc&) {
    return Fail(AFIELD_LIMIT, "memory ran out.");
  } catch (const std::exception& exception) {
    return Fail(AFIELD_INTERNAL, exception.what());
  } catch (...) {
    return Fail(AFIELD_INTERNAL, "an exception of an unknown type was thrown.");
  }
}

absl::Status NullArgument(std::string_view name) { return BadInput(name, " is null."); }

absl::Status BadHandle(HandleKind kind) {
  constexpr std::array<std::string_view, 3> kNames = {"host", "trace", "table"};
  return absl::PermissionDeniedError(Cat("this handle names no ", kNames[static_cast<size_t>(kind)],
                                         ": it was destroyed, or never made."));
}

absl::Status InMidStep() {
  return absl::FailedPreconditionError(
      "this host is in the middle of a step, during which its game may only add streams and push.");
}

bool CallLock::Wait() {
  const std::thread::id self = std::this_thread::get_id();
  for (int tries = 0;; tries = std::min(tries + 1, 100)) {
    std::thread::id holder;
    if (holder_.compare_exchange_strong(holder, self, std::memory_order_acquire)) return true;
    if (holder == self) return false;
    // A push is over at once, and a step may take long.
    if (tries < 100) std::this_thread::yield();
    if (tries == 100) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

absl::StatusOr<uint64_t> NewHandle(HandleKind kind, std::unique_ptr<Handled> object) {
  HandleTable& table = Handles();
  uint64_t handle = 0;
  {
    const std::lock_guard lock(table.mutex);
    if (table.freed.empty() && table.used < HandleSlot::kCount) table.freed.push_back(table.used++);
    if (table.freed.empty()) {
      return absl::ResourceExhaustedError(
          Cat(table.used, " hosts, traces and tables are open, which is the limit. Destroy some."));
    }
    handle = (++table.generation * 4 + static_cast<uint64_t>(kind)) * HandleSlot::kCount +
             table.freed.back();
    table.freed.pop_back();
  }
  HandleSlot& slot = SlotOf(handle);
  const CallLock turn(slot.turn);
  const CallLock feed(slot.feed);
  slot.object = object.release();
  return slot.id = handle;
}

absl::StatusOr<std::unique_ptr<Handled>> EndHandle(uint64_t handle, HandleKind kind) {
  HandleSlot& slot = SlotOf(handle);
  const CallLock turn(slot.turn);
  if (!slot.Holds(handle, kind)) return BadHandle(kind);
  if (!turn.held()) return InMidStep();
  const CallLock feed(slot.feed);
  const std::lock_guard lock(Handles().mutex);
  Handles().freed.push_back(handle % HandleSlot::kCount);
  slot.id = 0;
  return std::unique_ptr<Handled>(std::exchange(slot.object, nullptr));
}

}  // namespace afield::c_api

int32_t afield_abi() { return AFIELD_ABI; }
// The view is of a literal.
const char* afield_version() { return afield::Version().data(); }
const char* afield_error() { return afield::c_api::last_error.data(); }
