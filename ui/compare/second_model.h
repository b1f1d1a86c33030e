#pragma once

#include "pipeline/session.h"

#include <QObject>

#include <atomic>
#include <future>

namespace oodscope {

/// A session of its own for another model, kept on the sets and score settings of the window's.
class SecondModel : public QObject {
    Q_OBJECT

public:
    /// Each replaces the one that is open.
    void open(const std::filesystem::path& model) { openAs({.path = model}); }
    void openAs(ModelRequest request);
    void openDemo(DemoModel model);
    /// Returns at once; the session's threads are joined in the background.
    void close();

    /// For one that is open.
    void chooseScore(std::string id) { session_->chooseScore(std::move(id)); }
    /// Passes on whatever has changed since the last call.
    void follow(const SnapshotPtr& first, const std::vector<std::string>& wantedScores);

    bool isOpen() const { return session_ != nullptr; }
    /// Null while none is open.
    const SnapshotPtr& snapshot() const { return snapshot_; }
    /// Whether it has its model, and has caught up with the sets of `first`.
    bool isInStepWith(const Snapshot& first) const;

signals:
    void resultsChanged();
    void progressChanged();

private:
    void start();
    void takeSnapshot();

    SnapshotPtr snapshot_;
    SnapshotPtr followed_;
    std::vector<std::string> wantedScores_;
    std::atomic<bool> snapshotPosted_ = false;
    // Last, so that their threads stop before the rest is destroyed.
    std::vector<std::future<void>> closing_;
    std::unique_ptr<Session> session_;
};

/// The one to compare it with, when `model` is one of the demo's.
std::optional<DemoModel> demoTwinOf(const ModelInfo& model);

} // namespace oodscope
