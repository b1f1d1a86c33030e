#include "pipeline/workspace.h"

#include "formats/file_fault.h"
#include "pipeline/threshold.h"
#include "pipeline/work/relocation.h"
#include "store/workspace_file.h"

namespace oodscope {

Workspace::Workspace(std::filesystem::path file, Mode mode)
    : file_(std::move(file)), store_(namingFile(file_, [&] {
          return std::make_unique<WorkspaceFile>(file_, mode == Mode::OpenOrCreate);
      })) {
    namingFile(file_, [&] {
        if (const std::optional<ShardRecord> record = store_->shard()) {
            throw FileFault("is only " + record->shard.name() +
                            ". Join the shards with oodscope-cli merge, under a new name.");
        }
    });
}

Workspace::~Workspace() = default;

Setup Workspace::setup(std::span<const std::filesystem::path> hints) const {
    return namingFile(file_, [&] {
        auto [setup, savedIn] = store_->readSetup();
        checkGoal(setup.goal);
        relocate(setup, {savedIn, std::filesystem::canonical(file_).parent_path()}, hints);
        setup.identity = std::make_shared<char>();
        return setup;
    });
}

void Workspace::save(const Setup& setup) {
    namingFile(file_, [&] { store_->writeSetup(setup); });
}

void Workspace::takeOver(const Setup& setup) {
    namingFile(file_, [&] {
        store_->writeSetup(setup, movingMarks(*store_->marks(), store_->readSetup().setup.sets, setup.sets));
    });
}

Marks Workspace::marksUnder(const Setup& setup) {
    Marks moved = *marks();
    applyEdits(moved, movingMarks(moved, namingFile(file_, [&] { return store_->readSetup(); }).setup.sets,
                                  setup.sets));
    return moved;
}

void Workspace::addMarks(const Marks& marks) {
    namingFile(file_, [&] { store_->edit({marks.begin(), marks.end()}, WorkspaceFile::Marked::Stay); });
}

std::shared_ptr<const Marks> Workspace::marks() {
    return namingFile(file_, [&] { return store_->marks(); });
}

MarkEdits Workspace::edit(const MarkEdits& edits) {
    return namingFile(file_, [&] { return store_->edit(edits); });
}

} // namespace oodscope
