#pragma once

#include "core/head_study.h"
#include "ui/common/card.h"
#include "ui/common/latest_job.h"

class QButtonGroup;
class QStackedWidget;

namespace oodscope {

class GroupTable;
class Legend;
class OpenSetView;
class SharedState;

/// What the model's head makes of the images: h and g, PROSER's "unknown", or evidence.
class DecompositionPage : public Card {
public:
    explicit DecompositionPage(SharedState& state);

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    enum View : std::uint8_t { OpenSet, Groups, Scatter };

    struct Study {
        SnapshotPtr snapshot;
        std::optional<HeadStudy> head;
        std::vector<OpenSetFigures> openSet;
    };

    void refresh();
    void showStudy(Study study);
    void explain();

    SharedState& state_;
    QButtonGroup* switches_;
    QStackedWidget* views_;
    Legend* legend_;
    QLabel* explanation_;
    QLabel* partial_;
    OpenSetView* openSet_;
    GroupTable* groups_;
    std::optional<HeadReading> reading_;
    SnapshotPtr studied_;
    bool hasOpenSet_ = false;
    LatestJob<Study> studying_;
};

} // namespace oodscope
