#pragma once

#include "core/marks.h"
#include "core/setup.h"
#include "core/shard.h"
#include "store/database.h"

namespace oodscope {

struct StoredSetup {
    Setup setup;
    std::filesystem::path savedIn; ///< The folder that the workspace lay in.
};

/// A workspace on disk: an SQLite file, as docs/workspaces.md describes it. Each call that writes is one
/// transaction, and any number of processes may share the file. All throw FileFault.
class WorkspaceFile {
public:
    WorkspaceFile(const std::filesystem::path& file, bool mayCreate);

    StoredSetup readSetup() const;
    /// None for an ordinary workspace.
    std::optional<ShardRecord> shard() const;
    void writeSetup(const Setup& setup, const MarkEdits& edits = {},
                    const std::optional<ShardRecord>& shard = {});

    /// With what other processes have added since the last call.
    std::shared_ptr<const Marks> marks();
    enum class Marked : std::uint8_t { Change, Stay };
    /// Gives the edits that undo these.
    MarkEdits edit(MarkEdits edits, Marked marked = Marked::Change);

private:
    void refreshMarks();
    void writeMarks(const MarkEdits& edits) const;

    std::filesystem::path folder_;
    Database database_;
    std::shared_ptr<const Marks> marks_;
    std::int64_t marksVersion_ = 0;
    /// The lists are most of the file, so they are written only when they, or the file, have changed.
    std::optional<std::pair<std::vector<SetSetup>, std::int64_t>> writtenSets_;
};

} // namespace oodscope
