#include "ui/status/label_offer_bar.h"

#include "ui/common/cell_model.h"
#include "ui/common/long_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>

namespace oodscope {
namespace {

QString offerText(const Snapshot& snapshot) {
    const LabelOffer& offer = *snapshot.labelOffer;
    const SetView& set = *snapshot.find(offer.set);
    const QString name = "“" + shown(set.name) + "”";
    const QString then = percentText(offer.accuracy);
    if (!set.calibration) {
        return QString("The %1 of %2 seem to be classes of the model. Mapped to them, accuracy would be %3.")
            .arg(set.fileLabels ? "labels" : "sub-folders", name, then);
    }
    return QString("The labels of %1 seem to stand for other classes. Accuracy is %2, and with a mapping "
                   "would be %3.")
        .arg(name, percentText(set.calibration->accuracy), then);
}

QWidget* makeMappingTable(const SnapshotPtr& snapshot) {
    auto* table = new LongTable;
    introduce(table, "mapping", "The offered mapping", {});
    auto* model = new CellModel({"Label", "Stands for the class now called", "Output"}, 2, table);
    model->setRows(snapshot->labelOffer->classOfLabel.size(), [snapshot](std::size_t row) {
        const auto& [label, index] = snapshot->labelOffer->classOfLabel[row];
        return QStringList{shown(label), classText(*snapshot, index), QString::number(index)};
    });
    table->setModel(model);
    table->horizontalHeader()->setStretchLastSection(false);
    table->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
    table->setColumnWidth(0, 170);
    table->setColumnWidth(2, 80);
    return table;
}

} // namespace

LabelOfferBar::LabelOfferBar(SharedState& state) : state_(state), text_(makeParagraph()) {
    setLook(this, Look::Banner);
    introduce(this, "labelOffer", "A mapping from labels to classes", {});
    text_->setObjectName("labelOfferText");
    QToolButton* review =
        makeButton(Look::Plain, "Review the mapping…", "See it, and accept it if it is right.");
    review->setObjectName("reviewMapping");
    QToolButton* decline = makeIconButton("close", "Keep the labels as they are");
    decline->setObjectName("declineMapping");
    connect(review, &QToolButton::clicked, this, &LabelOfferBar::review);
    connect(decline, &QToolButton::clicked, this, [this] {
        declined_ = state_.snapshot()->labelOffer;
        refresh();
    });

    QHBoxLayout* layout = makeRow({text_, review, decline});
    layout->setContentsMargins(12, 5, 6, 5);
    layout->setStretch(0, 1);
    setLayout(layout);
    hide();
    connect(&state, &SharedState::resultsChanged, this, &LabelOfferBar::refresh);
}

void LabelOfferBar::refresh() {
    const std::optional<LabelOffer>& offer = state_.snapshot()->labelOffer;
    const bool isNew = offer && !(declined_ && declined_->set == offer->set &&
                                  declined_->classOfLabel == offer->classOfLabel);
    if (isNew) {
        text_->setText(offerText(*state_.snapshot()));
    }
    setVisible(isNew);
}

void LabelOfferBar::review() {
    const SnapshotPtr snapshot = state_.snapshot();
    auto* dialog = new QDialog(window());
    dialog->setObjectName("mappingDialog");
    dialog->setWindowTitle("Map labels to classes");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Use this mapping", QDialogButtonBox::AcceptRole)->setObjectName("acceptMapping");
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this,
            [this, snapshot] { state_.session().acceptLabelOffer(*snapshot->labelOffer); });
    dialog->setLayout(makeColumn(
        {makeParagraph(Look::Plain, offerText(*snapshot)), makeMappingTable(snapshot),
         makeParagraph(Look::Muted,
                       "It comes from the model’s own predictions, so check that it makes sense. It "
                       "then holds for every set, until File › Reset labels. No file is changed."),
         buttons},
        10));
    dialog->layout()->setContentsMargins(16, 16, 16, 16);
    dialog->resize(560, 500);
    dialog->open();
}

} // namespace oodscope
