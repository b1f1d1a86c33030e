#include "store/workspace_file.h"

#include "store/workspace_tables.h"

#include <format>

namespace oodscope {
namespace {

constexpr std::int64_t applicationId = 0x6F6F6473; // "oods"
constexpr std::int64_t formatVersion = 1;

constexpr const char* schema = R"(
CREATE TABLE place (folder BLOB);
CREATE TABLE runs (position INTEGER PRIMARY KEY, model BLOB, classes_file BLOB, record BLOB);
CREATE TABLE sets (position INTEGER PRIMARY KEY, name BLOB, role BLOB, source BLOB, is_demo INTEGER,
                   owns_problems INTEGER, root BLOB, home BLOB, paths BLOB, stamps BLOB);
CREATE TABLE settings (label_file BLOB, threshold_file BLOB, record BLOB);
CREATE TABLE label_mapping (label BLOB PRIMARY KEY, class INTEGER);
CREATE TABLE marks (home BLOB PRIMARY KEY, decision BLOB, label BLOB) WITHOUT ROWID;
)";

} // namespace

WorkspaceFile::WorkspaceFile(const std::filesystem::path& file, bool mayCreate)
    : folder_(std::filesystem::weakly_canonical(std::filesystem::absolute(file)).parent_path()),
      database_(file, mayCreate) {
    if (mayCreate) {
        database_.write([this] {
            if (database_.integerOf("SELECT count(*) FROM sqlite_schema") == 0) {
                database_.execute(schema +
                                  std::format("PRAGMA application_id = {}; PRAGMA user_version = {};",
                                              applicationId, formatVersion));
                writeChoices(database_, {});
            }
        });
    }
    if (database_.integerOf("PRAGMA application_id") != applicationId) {
        throw FileFault("is not a workspace.");
    }
    if (const std::int64_t version = database_.integerOf("PRAGMA user_version"); version != formatVersion) {
        throw FileFault(std::format(
            "is a workspace of version {}, and this oodscope reads version {}. Use a newer oodscope.",
            version, formatVersion));
    }
}

StoredSetup WorkspaceFile::readSetup() const {
    StoredSetup stored;
    database_.read([&] {
        stored.setup = readChoices(database_);
        stored.setup.sets = readSets(database_);
        Statement place = database_.prepare("SELECT folder FROM place");
        stored.savedIn = place.run() ? std::filesystem::path(place.bytes(0)) : folder_;
    });
    return stored;
}

std::optional<ShardRecord> WorkspaceFile::shard() const {
    return readShard(database_);
}

void WorkspaceFile::writeSetup(const Setup& setup, const MarkEdits& edits,
                               const std::optional<ShardRecord>& shard) {
    decltype(writtenSets_) written;
    database_.write([&] {
        // It changes when another connection has written.
        written.emplace(setup.sets, database_.integerOf("PRAGMA data_version"));
        if (written != writtenSets_) {
            writeSets(database_, setup.sets);
        }
        writeChoices(database_, setup);
        writeShard(database_, shard);
        writeMarks(edits);
        database_.execute("DELETE FROM place");
        database_.prepare("INSERT INTO place VALUES (?)").run(folder_.native());
    });
    writtenSets_ = std::move(written);
    if (!edits.empty()) {
        marks_.reset();
    }
}

std::shared_ptr<const Marks> WorkspaceFile::marks() {
    database_.read([this] { refreshMarks(); });
    return marks_;
}

void WorkspaceFile::refreshMarks() {
    const std::int64_t version = database_.integerOf("PRAGMA data_version");
    if (marks_ && version == marksVersion_) {
        return;
    }
    Marks marks;
    Statement rows = database_.prepare("SELECT home, decision, label FROM marks");
    for (bool more = rows.run(); more; more = rows.next()) {
        marks[rows.bytes(0)] = {valueNamed<Decision>(rows.bytes(1), decisionNames), rows.bytes(2)};
    }
    if (!marks_ || marks != *marks_) {
        marks_ = std::make_shared<const Marks>(std::move(marks));
    }
    marksVersion_ = version;
}

void WorkspaceFile::writeMarks(const MarkEdits& edits) const {
    Statement put = database_.prepare("REPLACE INTO marks VALUES (?, ?, ?)");
    Statement erase = database_.prepare("DELETE FROM marks WHERE home = ?");
    for (const auto& [home, mark] : edits) {
        if (mark) {
            put.run(home, decisionNames.at(static_cast<std::size_t>(mark->decision)), mark->label);
        } else {
            erase.run(home);
        }
    }
}

MarkEdits WorkspaceFile::edit(MarkEdits edits, Marked marked) {
    MarkEdits undoing;
    database_.write([&] {
        refreshMarks();
        std::erase_if(
            edits, [&](const auto& edit) { return marked == Marked::Stay && marks_->contains(edit.first); });
        for (const auto& [home, mark] : edits) {
            const auto before = marks_->find(home);
            undoing.emplace_back(home,
                                 before == marks_->end() ? std::nullopt : std::optional(before->second));
        }
        writeMarks(edits);
    });
    auto edited = std::make_shared<Marks>(*marks_);
    applyEdits(*edited, edits);
    marks_ = std::move(edited);
    return undoing;
}

} // namespace oodscope
