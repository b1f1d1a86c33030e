#pragma once

#include "core/marks.h"
#include "core/setup.h"

namespace oodscope {

class WorkspaceFile;

inline constexpr std::string_view workspaceExtension = ".oodscope";

/// The saved work: a setup, and review marks. What a call has written survives a kill, and several windows
/// and programs may share the file. For one thread at a time; the calls touch the disk, and throw InputError.
class Workspace {
public:
    enum class Mode : std::uint8_t { Open, OpenOrCreate };

    Workspace(std::filesystem::path file, Mode mode);
    ~Workspace();

    const std::filesystem::path& file() const { return file_; }

    /// For Session::restore(), with each path where it is now. What has moved is looked for where it would be
    /// had it moved with the workspace, in and under `hints`, and near its old place.
    Setup setup(std::span<const std::filesystem::path> hints = {}) const;
    /// For a setup that came from this workspace.
    void save(const Setup& setup);
    /// For any other. The marks that it holds go over to the same folders in the new setup.
    void takeOver(const Setup& setup);
    /// What marks() would give after that.
    Marks marksUnder(const Setup& setup);

    /// With those that others have made since the last call. The same pointer while nothing has changed.
    std::shared_ptr<const Marks> marks();
    /// Gives the edits that undo these.
    MarkEdits edit(const MarkEdits& edits);
    /// Only where an image has none, so that a program never overrules a person.
    void addMarks(const Marks& marks);

private:
    std::filesystem::path file_;
    std::unique_ptr<WorkspaceFile> store_;
};

} // namespace oodscope
