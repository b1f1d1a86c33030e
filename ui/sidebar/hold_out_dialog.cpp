#include "ui/sidebar/hold_out_dialog.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>
#include <QRadioButton>

namespace oodscope {

HoldOutDialog::HoldOutDialog(SharedState& state, SetId set, QWidget* parent)
    : QDialog(parent), set_(set), images_(state.snapshot()->find(set)->images), selected_(state.selection()),
      byFolder_(new QRadioButton("These &sub-folders")), folders_(new QListWidget),
      byFilter_(new QRadioButton("The images that pass the &filter")),
      bySelection_(new QRadioButton("The selected &image")), caution_(makeParagraph(Look::Caution)),
      filtering_([this](std::vector<std::uint32_t> images) { offerFiltered(std::move(images)); }) {
    setObjectName("holdOutDialog");
    setWindowTitle("Hold out as outliers");
    byFilter_->setObjectName("byFilter");
    bySelection_->setObjectName("bySelection");
    introduce(folders_, "folders", "Sub-folders", {});
    folders_->setUniformItemSizes(true);
    for (const std::string& folder : images_->folders) {
        (new QListWidgetItem(shown(folder), folders_))->setCheckState(Qt::Unchecked);
    }
    const bool hasFolders = !images_->folders.empty();
    folders_->setVisible(hasFolders);
    byFolder_->setEnabled(hasFolders);
    byFilter_->setEnabled(false);
    bySelection_->setEnabled(selected_ && selected_->set == set);
    byFolder_->setChecked(hasFolders);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    confirm_ = buttons->addButton("Hold out", QDialogButtonBox::AcceptRole);
    confirm_->setObjectName("confirm");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this, &state] { state.session().holdOut(choice()); });
    connect(folders_, &QListWidget::itemChanged, this, &HoldOutDialog::refresh);
    for (QRadioButton* way : {byFolder_, byFilter_, bySelection_}) {
        connect(way, &QRadioButton::toggled, this, &HoldOutDialog::refresh);
    }
    // The images are named by their place in the set, which means nothing once the set has changed.
    connect(&state, &SharedState::resultsChanged, this, [this, &state] {
        if (const SetView* now = state.snapshot()->find(set_); now == nullptr || now->images != images_) {
            reject();
        }
    });

    QVBoxLayout* layout = makeColumn({makeLabel(Look::Heading, shown(state.snapshot()->find(set)->name)),
                                      makeParagraph(Look::Muted, "They become an ood set. No file is moved."),
                                      byFolder_, folders_, byFilter_, bySelection_, caution_, buttons},
                                     10);
    layout->setContentsMargins(16, 16, 16, 16);
    setLayout(layout);
    setMinimumWidth(24 * fontMetrics().height());
    findFiltered(state);
    refresh();
}

void HoldOutDialog::findFiltered(const SharedState& state) {
    ImageFilter filter = state.filter();
    if (filter.set.value_or(set_) != set_ || filter == ImageFilter{.set = filter.set}) {
        return;
    }
    filter.set = set_;
    filtering_.refresh([snapshot = state.snapshot(), filter, threshold = state.threshold()] {
        std::vector<std::uint32_t> images;
        for (const ImageRef image : selectImages(*snapshot, filter, {}, threshold)) {
            images.push_back(image.index);
        }
        return images;
    });
}

void HoldOutDialog::offerFiltered(std::vector<std::uint32_t> images) {
    filtered_ = std::move(images);
    byFilter_->setText(QString("The %1 in the &filter").arg(countText(filtered_.size(), "image")));
    byFilter_->setEnabled(!filtered_.empty());
}

HoldOut HoldOutDialog::choice() const {
    HoldOut chosen{.set = set_};
    if (byFilter_->isChecked()) {
        chosen.images = filtered_;
    } else if (bySelection_->isChecked()) {
        chosen.images = {selected_->index};
    } else {
        for (int row = 0; row < folders_->count(); ++row) {
            if (folders_->item(row)->checkState() == Qt::Checked) {
                chosen.folders.push_back(images_->folders[row]);
            }
        }
    }
    return chosen;
}

void HoldOutDialog::refresh() {
    const HoldOut chosen = choice();
    folders_->setEnabled(byFolder_->isChecked());
    confirm_->setEnabled(!chosen.folders.empty() || !chosen.images.empty());
    caution_->setText(byFolder_->isChecked()
                          ? "A class is an outlier only to a model that was not trained on it."
                          : "Images that were found by a score flatter that score, and those like it.");
}

} // namespace oodscope
