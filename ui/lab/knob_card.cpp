#include "ui/lab/knob_card.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/lab/image_sources.h"
#include "ui/lab/lab_wording.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QFocusEvent>
#include <QMenu>
#include <QSlider>

namespace oodscope {

KnobCard::KnobCard(LabState& lab, const std::function<void()>& pickPartnerFromGrid)
    : Card("labKnobCard", "Change it"), lab_(lab) {
    QToolButton* undo =
        makeButton(Look::Link, "Back to the original", "Put every slider where it changes nothing.");
    undo->setObjectName("labUndo");
    connect(undo, &QToolButton::clicked, this,
            [this] { lab_.setEdits({.corruption = lab_.scene().edits.corruption}); });
    titleRow()->addStretch();
    titleRow()->addWidget(undo);

    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(6);
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(1, 1);
    for (const KnobInfo& info : knobs) {
        const int row = static_cast<int>(info.knob);
        QWidget* name = info.knob == Knob::Corruption ? makeCorruptionChooser()
                        : info.knob == Knob::Blend    ? makePartnerButton(pickPartnerFromGrid)
                                                      : makeLabel(Look::Plain, shown(info.title));
        sliders_[row] = makeSlider(info);
        values_[row] = makeLabel();
        values_[row]->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        values_[row]->setMinimumWidth(fontMetrics().horizontalAdvance("−16/255") + 6);
        grid->addWidget(name, row, 0, Qt::AlignLeft);
        grid->addWidget(sliders_[row], row, 1);
        grid->addWidget(values_[row], row, 2);
    }
    setContent(content);
    setHint({});
    connect(&lab, &LabState::settingsChanged, this, &KnobCard::refresh);
    connect(&lab.runner(), &LabRunner::gradientArrived, this, &KnobCard::refresh);
    refresh();
}

QWidget* KnobCard::makeCorruptionChooser() {
    corruption_ = new QComboBox;
    introduce(corruption_, "labCorruption", "Corruption",
              "One of ImageNet-C’s kinds. The slider beside it sets its severity.");
    corruption_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    corruption_->setMinimumContentsLength(6);
    corruption_->setMaxVisibleItems(static_cast<int>(allCorruptionKinds.size()));
    for (const CorruptionKind kind : allCorruptionKinds) {
        corruption_->addItem(corruptionText(kind));
    }
    corruption_->view()->setMinimumWidth(corruption_->view()->sizeHintForColumn(0) + 24);
    connect(corruption_, &QComboBox::activated, this, [this](int index) {
        LabEdits edits = lab_.scene().edits;
        edits.corruption = allCorruptionKinds.at(index);
        lab_.setEdits(edits);
        lab_.traceAlong(Knob::Corruption);
    });
    return corruption_;
}

QWidget* KnobCard::makePartnerButton(const std::function<void()>& pickFromGrid) {
    constexpr auto slot = LabState::Slot::Partner;
    partner_ = makeButton(Look::Link, "Blend into…", {});
    partner_->setObjectName("labPartner");
    auto* menu = new QMenu(this);
    menu->addAction("An image from the &grid", this, pickFromGrid)->setObjectName("partnerFromGrid");
    menu->addAction("A &file…", this, [this] { askForLabImage(this, lab_, slot); });
    menu->addAction("The image on the &clipboard", this, [this] { pasteLabImage(lab_, slot); });
    menu->addAction("&Noise", this, [this] { putNoise(lab_, slot); });
    menu->addSeparator();
    menu->addAction("&Swap the two images", &lab_, &LabState::swapImages);
    connect(partner_, &QToolButton::clicked, this,
            [this, menu] { menu->popup(partner_->mapToGlobal(partner_->rect().bottomLeft())); });
    return partner_;
}

QSlider* KnobCard::makeSlider(const KnobInfo& info) {
    auto* slider = new QSlider(Qt::Horizontal);
    introduce(slider, "knob:" + shown(info.key), shown(info.title), shown(info.summary));
    slider->setRange(info.least, info.most);
    slider->setPageStep(std::max(1, (info.most - info.least) / 10));
    slider->installEventFilter(this);
    connect(slider, &QSlider::valueChanged, this, [this, slider, &info](int position) {
        // A pixel of the track may be several steps, which would put the rest out of a pointer's reach.
        const bool snaps =
            slider->isSliderDown() && std::abs(position - info.rest) <= (info.most - info.least) / 100;
        lab_.move(info.knob, snaps ? info.rest : position);
    });
    return slider;
}

bool KnobCard::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::FocusIn &&
        static_cast<QFocusEvent*>(event)->reason() == Qt::MouseFocusReason) {
        lab_.traceAlong(knobs.at(std::ranges::find(sliders_, watched) - sliders_.begin()).knob);
    }
    return Card::eventFilter(watched, event);
}

void KnobCard::refresh() {
    const LabScene scene = lab_.scene();
    for (const KnobInfo& info : knobs) {
        const auto row = static_cast<std::size_t>(info.knob);
        const int position = scene.edits[info.knob];
        const QSignalBlocker quiet(sliders_[row]);
        sliders_[row]->setValue(position);
        values_[row]->setText((info.least < 0 && position > 0 ? "+" : "") + fixedText(position, 0) +
                              shown(info.unit));
        setLook(values_[row], scene.edits.moves(info.knob) ? Look::Heading : Look::Muted);
    }
    corruption_->setCurrentIndex(static_cast<int>(scene.edits.corruption));
    partner_->setToolTip(
        plainToolTip("Choose the image to fade into. It is now: " + shown(scene.partner->name())));

    const QString obstacle = shown(lab_.runner().gradientObstacle());
    QSlider* push = sliders_[static_cast<std::size_t>(Knob::Push)];
    push->setEnabled(obstacle.isEmpty() || scene.edits.moves(Knob::Push));
    push->setToolTip(plainToolTip(obstacle.isEmpty() ? shown(infoOf(Knob::Push).summary) : obstacle));
}

} // namespace oodscope
