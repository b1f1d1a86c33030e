#include "ui/opening/training_question.h"

#include "core/setup.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

namespace oodscope {

TrainingQuestion::TrainingQuestion(SharedState& state) : state_(state), text_(makeParagraph()) {
    setLook(this, Look::Card);
    introduce(this, "trainingQuestion", "Was the model trained on these images?", {});
    text_->setObjectName("trainingText");
    QToolButton* no =
        makeButton(Look::Plain, "No, they are new to it", "Keep the id role: they set the threshold.");
    no->setObjectName("notTrainedOn");
    QToolButton* yes =
        makeButton(Look::Plain, "Yes, use them as fit",
                   "Give them the fit role: they supply statistics, and never set the threshold.");
    yes->setObjectName("trainedOn");
    connect(no, &QToolButton::clicked, this, [this] { answer(Role::Id); });
    connect(yes, &QToolButton::clicked, this, [this] { answer(Role::Fit); });

    QHBoxLayout* layout = makeRow({text_, no, yes});
    layout->setContentsMargins(14, 5, 6, 5);
    layout->setStretch(0, 1);
    setLayout(layout);
    hide();
    connect(&state, &SharedState::resultsChanged, this, &TrainingQuestion::refresh);
}

const SetView* TrainingQuestion::setInDoubt() const {
    const auto& sets = state_.snapshot()->sets;
    const auto found = std::ranges::find_if(sets, [this](const SetView& set) {
        return set.role == Role::Id && state_.isUsersFolder(set) && !heldOut_.contains(set.images->root);
    });
    return found == sets.end() ? nullptr : &*found;
}

void TrainingQuestion::answer(Role role) {
    const SetView* set = setInDoubt();
    if (set != nullptr && role == Role::Id) {
        heldOut_.insert(set->images->root);
        refresh();
    } else if (set != nullptr) {
        state_.session().setRole(set->id, role);
    }
}

void TrainingQuestion::refresh() {
    if (const auto& run = state_.snapshot()->setup->run) {
        if (const std::string before = std::exchange(modelHash_, run->hash);
            !before.empty() && before != modelHash_) {
            heldOut_.clear();
        }
    }
    const SetView* set = setInDoubt();
    if (set != nullptr) {
        text_->setText("Was the model trained on the images in “" + shown(set->name) +
                       "”? Training images give too strict a threshold, and flatter the model.");
    }
    setVisible(set != nullptr);
}

} // namespace oodscope
