#include "ui/threshold/threshold_page.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/threshold/accuracy_view.h"
#include "ui/threshold/class_rates_view.h"
#include "ui/threshold/goal_bar.h"
#include "ui/threshold/near_cut_view.h"
#include "ui/threshold/scores_view.h"
#include "ui/threshold/set_rates_view.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace oodscope {

ThresholdPage::ThresholdPage(SharedState& state) {
    auto* views = new QStackedWidget;
    auto* switches = new QButtonGroup(this);
    QHBoxLayout* top = makeRow({new GoalBar(state), nullptr}, 0);
    const auto addView = [&](const QString& title, const QString& explanation, QWidget* view) {
        QToolButton* button = makeButton(Look::Quiet, title, explanation);
        button->setObjectName("view:" + title);
        button->setCheckable(true);
        button->setChecked(views->count() == 0);
        switches->addButton(button, views->addWidget(view));
        top->addWidget(button);
    };
    addView("Scores", "The histogram of each set, and the ROC curves.", new ScoresView(state));
    addView("Sets", "How often each set is rejected.", new SetRatesView(state));
    addView("Classes", "How often each class is rejected.", new ClassRatesView(state));
    addView("Risk", "Accuracy among accepted images, and the risk–coverage curve.", new AccuracyView(state));
    addView("Near cut", "The images just either side of the threshold.", new NearCutView(state));
    connect(switches, &QButtonGroup::idToggled, views,
            [=] { views->setCurrentIndex(switches->checkedId()); });

    QLabel* caution = makeParagraph(Look::Caution);
    caution->setObjectName("goalRemark");
    caution->hide();
    connect(&state, &SharedState::verdictsChanged, this, [caution, &state] {
        // With no cut, the header gives the reason.
        showText(caution, state.threshold() ? shown(state.setting().choice().remark) : QString());
    });

    QVBoxLayout* layout = makeColumn({caution, views});
    layout->insertLayout(0, top);
    layout->setStretch(2, 1);
    setLayout(layout);
}

} // namespace oodscope
