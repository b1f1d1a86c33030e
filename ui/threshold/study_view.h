#pragma once

#include "pipeline/cut_study.h"
#include "ui/common/latest_job.h"
#include "ui/state/shared_state.h"

#include <QWidget>

namespace oodscope {

/// A view that reads a CutStudy. The study is kept up off the interface thread, while the view is visible.
class StudyView : public QWidget {
protected:
    explicit StudyView(SharedState& state);

    /// Called while visible, whenever the study or the threshold changes.
    virtual void refresh() = 0;

    SharedState& state() const { return state_; }
    /// Null until there is one on the present scale. It may be a few images behind a running job.
    const CutStudy* study() const;
    /// Why there is no study or no threshold yet; empty when there are both.
    QString hint() const;

    void showEvent(QShowEvent* event) override;

private:
    void follow();

    SharedState& state_;
    std::optional<CutStudy> study_;
    std::optional<std::uint64_t> askedRevision_;
    LatestJob<CutStudy> job_;
};

} // namespace oodscope
