// The entries under "streams" in a rig, as the importer reads and writes them.
#pragma once

#include <initializer_list>
#include <string_view>

#include "afield/value.h"
#include "io/import/file_plan.h"

namespace afield {

// The entry for a stream or file, or null.
const Value& RigEntry(const Value& rig, std::string_view name);

// As the core does: each key and each binding is replaced whole.
void OverrideEntry(const Value& stronger, Value& entry);

// What the entries with a * in their keys give this name, layered as the core layers them.
Value PatternEntries(const Value& rig, std::string_view name);

// Each entry overrides those before it, key by key.
Value LayeredEntries(std::initializer_list<Value> entries);

// Gives each of the file's streams an entry with all that holds for it, since the core does not
// look under the file's name. A rig that needs nothing stored stays null.
void StoreInRig(const FilePlan& plan, Value& rig);

// The keys that name none of these files or their streams, less those that are for live devices.
// Refuses one that was plainly meant for one of them, such as "walk.nmea" for Walk.nmea.
absl::StatusOr<std::vector<std::string>> IdleEntries(const Value& rig,
                                                     std::span<const FilePlan> plans);

// The same for the streams of a trace. It also hands a file's entry on to each of its streams.
absl::StatusOr<std::vector<std::string>> FitRigToStreams(std::span<const std::string> streams,
                                                         Value& rig);

}  // namespace afield
