#include "ui/boxes/box_page.h"

#include "ui/boxes/box_canvas.h"
#include "ui/boxes/box_parts.h"
#include "ui/boxes/box_wording.h"
#include "ui/common/card.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

namespace oodscope {

BoxPage::BoxPage(BoxState& state, CompareState& compare, std::function<void()> showBoxes)
    : state_(state), views_(new QStackedWidget) {
    setObjectName("boxPage");
    state.compareWith(compare);
    views_->addWidget(makeBoxImageView(state));
    views_->addWidget(makeBoxCalibrationView(state, compare));
    QLabel* notes = makeParagraph(Look::Caution);
    notes->setObjectName("boxNotes");
    QVBoxLayout* layout =
        makeColumn({makeBoxBar(state), notes, views_, makeBoxGallery(state, std::move(showBoxes))}, 8);
    layout->setStretch(2, 1);
    auto* content = new QWidget;
    content->setLayout(layout);
    auto* missing = new Card("boxHintCard", "Boxes");
    addWidget(missing);
    addWidget(content);

    const auto follow = [=, this] {
        missing->setHint(hintForBoxes(*state_.shared().snapshot()));
        setCurrentIndex(missing->hint().isEmpty() ? 1 : 0);
        showText(notes, state_.study() ? shownLines(state_.study()->notes) : QString());
    };
    connect(&state, &BoxState::studied, this, follow);
    connect(&state.shared(), &SharedState::resultsChanged, this, follow);
    follow();
}

void BoxPage::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    state_.setWatched(true);
}

void BoxPage::hideEvent(QHideEvent* event) {
    QStackedWidget::hideEvent(event);
    state_.setWatched(false);
}

QWidget* makeInspectedBoxes(BoxState& state) {
    auto* canvas = new BoxCanvas(state, "inspectedBoxes");
    canvas->setFixedHeight(13 * canvas->fontMetrics().height());
    canvas->hide();
    QObject::connect(&state, &BoxState::selectionChanged, canvas, [canvas, &state] {
        canvas->setVisible(state.image() != nullptr && state.image()->image == state.shared().selection());
    });
    return canvas;
}

} // namespace oodscope
