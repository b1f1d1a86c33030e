#pragma once

#include "core/marks.h"
#include "core/setup.h"

#include <QThreadPool>
#include <QTimer>

namespace oodscope {

class SharedState;

/// The workspace that the window's work is saved in, and its marks. A mark is shown once it is on disk. The
/// first one makes an unnamed workspace if there is none, and from then on every setting is saved as it
/// changes.
class WorkspaceState : public QObject {
    Q_OBJECT

public:
    explicit WorkspaceState(SharedState& state);
    ~WorkspaceState() override;

    void open(const std::filesystem::path& file);
    /// Marks that a workspace already has there are kept.
    void saveAs(const std::filesystem::path& file);
    /// Empty with none.
    const std::filesystem::path& file() const { return seen_.file; }
    bool isUnnamed() const { return seen_.isUnnamed; }

    /// Never null.
    const std::shared_ptr<const Marks>& marks() const { return seen_.marks; }
    /// One step of undo. `edits` is called off the interface thread.
    void mark(std::function<MarkEdits()> edits);
    void undo();
    void redo();
    bool canUndo() const { return seen_.canUndo; }
    bool canRedo() const { return seen_.canRedo; }
    bool isBusy() const { return tasks_ > 0; }

signals:
    void marksChanged();
    void fileChanged();

private:
    /// One piece of work's file and history. Only the saving thread touches it.
    struct Desk;
    /// What the interface knows of the desk.
    struct Seen {
        std::filesystem::path file;
        bool isUnnamed = false;
        std::shared_ptr<const Marks> marks = std::make_shared<const Marks>();
        bool canUndo = false;
        bool canRedo = false;
    };

    void follow();
    void post(const QString& failure, std::function<void(Desk&)> task);
    void see(Seen seen);
    void saveSetup();
    Setup withGoal() const;

    SharedState& state_;
    std::shared_ptr<Desk> desk_;
    Seen seen_;
    /// Opened, but not yet in a snapshot, by the identity of their setups.
    std::map<std::shared_ptr<const void>, std::pair<std::shared_ptr<Desk>, std::shared_ptr<const Setup>>>
        opening_;
    std::shared_ptr<const Setup> setup_;
    ThresholdGoal goal_;
    bool awaitsScores_ = false;           ///< A stored cut means nothing until the scores are final.
    std::shared_ptr<const Setup> opened_; ///< As it was stored.
    bool hasOwnGoal_ = false;             ///< Neither the default nor a threshold file's.
    int tasks_ = 0;
    QTimer saving_;
    QTimer looking_;     ///< For marks from other windows.
    QThreadPool thread_; ///< Last, so that it is waited for while the rest stands.
};

} // namespace oodscope
