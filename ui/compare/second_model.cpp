#include "ui/compare/second_model.h"

#include "pipeline/demo_models.h"
#include "resources/demo.h"

#include <utility>

namespace oodscope {
namespace {

bool sameSets(const Snapshot& one, const Snapshot& other) {
    return one.labelFile == other.labelFile &&
           std::ranges::equal(one.sets, other.sets, [](const SetView& a, const SetView& b) {
               return a.id == b.id && a.role == b.role && a.name == b.name && a.images == b.images &&
                      a.fileLabels == b.fileLabels;
           });
}

} // namespace

std::optional<DemoModel> demoTwinOf(const ModelInfo& model) {
    const std::optional<DemoModel> demo = demoModelOf(model);
    return demo ? std::optional(demo == DemoModel::Plain ? DemoModel::DeConf : DemoModel::Plain)
                : std::nullopt;
}

void SecondModel::openAs(ModelRequest request) {
    start();
    session_->openModel(std::move(request));
    emit resultsChanged();
}

void SecondModel::openDemo(DemoModel model) {
    start();
    session_->openDemo(demoArchive(), model);
    emit resultsChanged();
}

void SecondModel::start() {
    close();
    session_ = std::make_unique<Session>([this] {
        if (!snapshotPosted_.exchange(true)) {
            QMetaObject::invokeMethod(this, &SecondModel::takeSnapshot, Qt::QueuedConnection);
        }
    });
    snapshot_ = session_->snapshot();
}

void SecondModel::close() {
    if (!session_) {
        return;
    }
    std::erase_if(closing_, [](const std::future<void>& closed) {
        return closed.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    closing_.push_back(
        std::async(std::launch::async, [session = std::move(session_)]() mutable { session.reset(); }));
    snapshot_.reset();
    followed_.reset();
    wantedScores_.clear();
    emit resultsChanged();
}

void SecondModel::follow(const SnapshotPtr& first, const std::vector<std::string>& wantedScores) {
    if (!session_) {
        return;
    }
    const SnapshotPtr before = std::exchange(followed_, first);
    if (!before || !sameSets(*before, *first)) {
        session_->mirrorSets(first);
    }
    if (!before || before->scoreSettings != first->scoreSettings) {
        session_->chooseScoreSettings(first->scoreSettings);
    }
    if (std::exchange(wantedScores_, wantedScores) != wantedScores) {
        session_->requestScores(wantedScores);
    }
}

bool SecondModel::isInStepWith(const Snapshot& first) const {
    return snapshot_ && snapshot_->model && sameSets(*snapshot_, first);
}

void SecondModel::takeSnapshot() {
    snapshotPosted_ = false;
    if (!session_) {
        return;
    }
    const SnapshotPtr before = std::exchange(snapshot_, session_->snapshot());
    if (snapshot_->revision != before->revision) {
        emit resultsChanged();
    }
    emit progressChanged();
}

} // namespace oodscope
