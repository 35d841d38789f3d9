#include "io/import/bag_file.h"

#include <sqlite3.h>

#include <filesystem>
#include <map>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/trace/mcap/mcap_reader.h"

namespace afield {
namespace {

using TopicsById = std::map<int64_t, const BagTopic*>;

TopicsById ById(const std::vector<const BagTopic*>& topics) {
  TopicsById by_id;
  for (const BagTopic* topic : topics) by_id[topic->id] = topic;
  return by_id;
}

class McapBagCursor final : public BagCursor {
 public:
  McapBagCursor(McapCursor cursor, TopicsById topics)
      : cursor_(std::move(cursor)), topics_(std::move(topics)) {}

  std::optional<RosMessage> Next() override {
    const McapMessage* message = cursor_.Next();
    if (message == nullptr) return std::nullopt;
    const BagTopic& topic = *topics_.at(message->channel_id);
    return RosMessage{
        topic.name, topic.type, {static_cast<int64_t>(message->log_time_ns)}, message->data};
  }

  std::vector<std::string> Losses() const override {
    std::vector<std::string> losses;
    for (const McapDamage& loss : cursor_.damage()) {
      if (losses.size() == DecodeReport::kMaxMessages) break;
      losses.push_back(
          Cat("bytes ", loss.begin_byte, " to ", loss.end_byte, " are lost: ", loss.cause));
    }
    return losses;
  }

 private:
  McapCursor cursor_;
  TopicsById topics_;
};

class McapBagFile final : public BagFile {
 public:
  explicit McapBagFile(McapReader reader) : reader_(std::move(reader)) {
    for (const McapReader::Topic& topic : reader_.topics()) {
      topics.push_back({topic.channel.id, topic.channel.topic, topic.schema.name,
                        topic.channel.message_encoding == "cdr"});
    }
  }

  std::unique_ptr<BagCursor> Read(const std::vector<const BagTopic*>& wanted) const override {
    std::vector<uint16_t> ids;
    ids.reserve(wanted.size());
    for (const BagTopic* topic : wanted) ids.push_back(static_cast<uint16_t>(topic->id));
    return std::make_unique<McapBagCursor>(reader_.Read(ids), ById(wanted));
  }

 private:
  McapReader reader_;
};

using SqlStatement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

std::string_view SqlColumn(const SqlStatement& row, int column) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(row.get(), column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(row.get(), column))};
}

class SqliteBagCursor final : public BagCursor {
 public:
  SqliteBagCursor(SqlStatement rows, TopicsById topics)
      : rows_(std::move(rows)), topics_(std::move(topics)) {}

  std::optional<RosMessage> Next() override {
    while (result_ == SQLITE_ROW && (result_ = sqlite3_step(rows_.get())) == SQLITE_ROW) {
      const auto topic = topics_.find(sqlite3_column_int64(rows_.get(), 0));
      if (topic == topics_.end()) continue;
      return RosMessage{topic->second->name,
                        topic->second->type,
                        {sqlite3_column_int64(rows_.get(), 1)},
                        SqlColumn(rows_, 2)};
    }
    return std::nullopt;
  }

  std::vector<std::string> Losses() const override {
    if (result_ == SQLITE_DONE) return {};
    return {Cat("its last messages are lost: ", sqlite3_errstr(result_))};
  }

 private:
  SqlStatement rows_;
  TopicsById topics_;
  int result_ = SQLITE_ROW;
};

class SqliteBagFile final : public BagFile {
 public:
  absl::Status Open(const std::string& path) {
    Connect(path);
    const SqlStatement rows =
        Prepare("SELECT id, name, type, serialization_format FROM topics LIMIT 65536");
    while (sqlite3_step(rows.get()) == SQLITE_ROW) {
      topics.push_back(
          {sqlite3_column_int64(rows.get(), 0), std::string(SqlColumn(rows, 1).substr(0, 256)),
           std::string(SqlColumn(rows, 2).substr(0, 256)), SqlColumn(rows, 3) == "cdr"});
    }
    if (sqlite3_errcode(database_.get()) == SQLITE_DONE &&
        Prepare("SELECT topic_id, timestamp, data FROM messages")) {
      return absl::OkStatus();
    }
    if (sqlite3_errcode(database_.get()) == SQLITE_ERROR) {
      return BadInput(path, ": it is an SQLite database, but not a ROS 2 bag. Save a table of it ",
                      "with `sqlite3 -header -csv FILE 'select * from TABLE' > out.csv`.");
    }
    return BadInput(
        path, ": the database cannot be read: ", sqlite3_errstr(sqlite3_errcode(database_.get())),
        ". Copy it again, or save what is left with `sqlite3 FILE .recover | sqlite3 out.db3`.");
  }

  std::unique_ptr<BagCursor> Read(const std::vector<const BagTopic*>& wanted) const override {
    const TopicsById by_id = ById(wanted);
    const auto id_of = [](std::string* out, const auto& entry) { *out += Cat(entry.first); };
    return std::make_unique<SqliteBagCursor>(
        Prepare(Cat("SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN (",
                    absl::StrJoin(by_id, ",", id_of), ") ORDER BY timestamp")),
        by_id);
  }

 private:
  static constexpr int kStepsInBatch = 10'000;

  void Connect(const std::string& path) {
    std::error_code error;
    // A recorder that is killed leaves its last messages in a write-ahead log.
    const uintmax_t log_bytes = std::filesystem::file_size(path + "-wal", error);
    const bool has_log = !error && log_bytes > 0;
    batches_in_query_ =
        100 + (std::filesystem::file_size(path, error) + (has_log ? log_bytes : 0)) / 1000;
    const std::string uri = Cat("file://",
                                absl::StrReplaceAll(std::filesystem::absolute(path, error).string(),
                                                    {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}}),
                                has_log ? "?vfs=unix-none" : "?immutable=1");
    sqlite3* database = nullptr;
    sqlite3_open_v2(uri.c_str(), &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
    database_.reset(database);
    if (database == nullptr) throw std::bad_alloc();
    // A stranger's schema must not compute without end.
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    sqlite3_drop_modules(database, nullptr);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, kLargestRosMessage);
    sqlite3_progress_handler(
        database, kStepsInBatch,
        [](void* left) { return --*static_cast<int64_t*>(left) < 0 ? 1 : 0; }, &batches_left_);
    // With this lock, the log's index is kept in memory.
    sqlite3_exec(database, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON", nullptr,
                 nullptr, nullptr);
  }

  // Null if it fails, which stepping it then reports.
  SqlStatement Prepare(const std::string& sql) const {
    batches_left_ += static_cast<int64_t>(batches_in_query_);
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr);
    return {statement, sqlite3_finalize};
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close_v2};
  uintmax_t batches_in_query_ = 0;  // Ten steps for each byte.
  mutable int64_t batches_left_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<BagFile>> OpenMcapBag(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(McapReader reader, McapReader::Open(path));
  if (reader.library().starts_with("afield")) {
    return BadInput(path,
                    ": it is already an afield trace. Use `afield replay` or `afield export`.");
  }
  if (reader.profile() == "ros1") {
    return BadInput(path, ": it holds ROS 1 messages. Convert the bag that it was made from with ",
                    "`rosbags-convert --src FILE.bag --dst FOLDER`.");
  }
  return std::make_unique<McapBagFile>(std::move(reader));
}

absl::StatusOr<std::unique_ptr<BagFile>> OpenSqliteBag(const std::string& path) {
  auto file = std::make_unique<SqliteBagFile>();
  AFIELD_RETURN_IF_ERROR(file->Open(path));
  return file;
}

}  // namespace afield
