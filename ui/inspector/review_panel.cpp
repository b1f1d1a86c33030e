#include "ui/inspector/review_panel.h"

#include "core/review_text.h"
#include "ui/audit/marking.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/audit_state.h"
#include "ui/state/workspace_state.h"

namespace oodscope {
namespace {

class ReviewPanel : public QWidget {
public:
    explicit ReviewPanel(SharedState& state)
        : state_(state),
          buttons_{makeButton(Look::Quiet, "Keep", "Mark the selected images as good (K)."),
                   makeButton(Look::Quiet, "Drop",
                              "Leave the selected images out of the kept list and the cleaned copy (D)."),
                   makeButton(Look::Quiet, "Relabel…", "Give the selected images another label (R).")},
          count_(makeLabel(Look::Caption)), findings_(makeParagraph(Look::Caution)) {
        findings_->setObjectName("imageFindings");
        for (std::size_t index = 0; index < buttons_.size(); ++index) {
            QToolButton* button = buttons_[index];
            button->setObjectName(shown(decisionNames[index]) + "Button");
            button->setCheckable(true);
            connect(button, &QToolButton::clicked, this,
                    [this, decision = static_cast<Decision>(index)](bool isOn) {
                        if (decision == Decision::Relabel) {
                            askToRelabel(state_, window());
                        } else {
                            markChosen(state_, isOn ? std::optional(Mark{decision}) : std::nullopt);
                        }
                        refresh();
                    });
        }
        QVBoxLayout* layout = makeColumn({findings_}, 4);
        layout->insertLayout(0, makeRow({buttons_[0], buttons_[1], buttons_[2], nullptr, count_}, 2));
        setLayout(layout);
        connect(&state, &SharedState::chosenImagesChanged, this, &ReviewPanel::refresh);
        connect(&state, &SharedState::selectionChanged, this, &ReviewPanel::refresh);
        connect(&state.audit(), &AuditState::changed, this, &ReviewPanel::refresh);
        connect(&state.workspace(), &WorkspaceState::marksChanged, this, &ReviewPanel::refresh);
    }

private:
    void refresh() {
        const auto image = state_.selection();
        const SetView* set = image ? state_.snapshot()->find(image->set) : nullptr;
        if (set == nullptr) {
            return;
        }
        const std::size_t chosen = state_.chosenImages().size();
        const Mark* mark = markOf(*state_.workspace().marks(), *set->images, image->index);
        for (std::size_t index = 0; index < buttons_.size(); ++index) {
            buttons_[index]->setEnabled(chosen > 0);
            buttons_[index]->setChecked(chosen == 1 && mark != nullptr &&
                                        mark->decision == static_cast<Decision>(index));
        }
        count_->setText(chosen > 1 ? countText(chosen) + " selected" : QString());
        QStringList lines;
        if (mark != nullptr && mark->decision == Decision::Relabel) {
            lines << "Relabelled " + markText(*mark);
        }
        const auto& review = state_.audit().review();
        const SetView* reviewed = review ? review->snapshot->find(image->set) : nullptr;
        for (const FindingInfo& kind : allFindings) {
            // The verdict above says whether it is foreign.
            if (reviewed != nullptr && kind.finding != Finding::Foreign &&
                review->findingsOf(*reviewed, image->index).has(kind.finding)) {
                const QString reason = shown(reasonFor(*review, kind.finding, *reviewed, image->index));
                lines << shown(kind.title) + (reason.isEmpty() ? "" : ": " + reason);
            }
        }
        showText(findings_, lines.join('\n'));
    }

    SharedState& state_;
    std::array<QToolButton*, decisionNames.size()> buttons_;
    QLabel* count_;
    QLabel* findings_;
};

} // namespace

QWidget* makeReviewPanel(SharedState& state) {
    return new ReviewPanel(state);
}

} // namespace oodscope
