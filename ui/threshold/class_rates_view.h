#pragma once

#include "ui/threshold/study_view.h"

class QLabel;

namespace oodscope {

class Card;
class RateTable;
class SetChooser;

/// Rejection by class, in one set: the first id set until the user picks another.
class ClassRatesView : public StudyView {
public:
    explicit ClassRatesView(SharedState& state);

private:
    void refresh() override;

    Card* card_;
    SetChooser* sets_;
    QLabel* grouping_;
    RateTable* table_;
    std::optional<SetId> chosen_;
};

} // namespace oodscope
