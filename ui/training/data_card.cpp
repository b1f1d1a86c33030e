#include "ui/training/data_card.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"

#include <QListWidget>
#include <QSpinBox>

namespace oodscope {

DataCard::DataCard(RequestDraft& shared)
    : RequestEditor(shared, "dataCard", "Data"), list_(new QListWidget),
      listing_([this](std::vector<ClassFolder> classes) {
          classes_ = std::move(classes);
          showClasses();
      }) {
    addPath({"trainingData", "Folder",
             "A folder with a sub-folder of images for each class, or for Cal-DETR one of photos."},
            "None yet", &TrainingRequest::data, [this] {
                askForFolder(this, "Choose the images to train on",
                             [this](const std::filesystem::path& folder) {
                                 draft().edit([&](TrainingRequest& request) {
                                     request.data = folder;
                                     request.unknown.clear();
                                     request.validation.clear();
                                 });
                             });
            });

    const auto isForBoxes = [](const TrainingRequest& request) {
        return request.recipe.head == HeadKind::CalDetr;
    };
    const auto chooseLabels = [this] {
        askForFile(this, "Choose the annotations", "COCO annotations (*.json)",
                   [this](const std::filesystem::path& file) {
                       draft().edit([&](TrainingRequest& request) { request.labels = file; });
                   });
    };
    showOnlyIf(
        addPath({"trainingLabels", "Annotations", "The COCO file with the boxes of the folder’s images."},
                "None yet", &TrainingRequest::labels, chooseLabels),
        isForBoxes);

    introduce(list_, "unknownClasses", "Classes to hold out as unknown",
              "Training never sees a ticked class, which then serves as outliers.");
    list_->setStyleSheet("QListView::item { padding: 2px 0; }");
    list_->setUniformItemSizes(true);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setFixedHeight(8 * fontMetrics().height());
    list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    addRow("Hold out", list_);
    showOnlyIf(list_, [isForBoxes](const TrainingRequest& request) {
        return !request.data.empty() && !isForBoxes(request);
    });
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        const std::string& name = classes_.at(list_->row(item)).name;
        draft().edit([&](TrainingRequest& request) {
            std::erase(request.unknown, name);
            if (item->checkState() == Qt::Checked) {
                request.unknown.push_back(name);
            }
        });
    });

    const auto chooseValidation = [this] {
        askForFolder(this, "Choose a folder of validation images",
                     [this](const std::filesystem::path& folder) {
                         draft().edit([&](TrainingRequest& request) { request.validation = folder; });
                     });
    };
    const auto hasFolder = [](const TrainingRequest& request) { return !request.validation.empty(); };
    addChoice({"validationSource", "Validation",
               "Images that are not trained on, for the curves, PROSER’s bias and the first threshold."},
              {"A share of the folder", "Another folder…"},
              {hasFolder, [chooseValidation](TrainingRequest& request, int choice) {
                   if (choice == 0) {
                       request.validation.clear();
                   } else {
                       chooseValidation();
                   }
               }});
    QSpinBox* share =
        addNumber({"validationShare", "Kept aside", "The share of the images that is not trained on."}, 0,
                  qRound(100 * TrainingRequest::mostValidation),
                  {[](const TrainingRequest& request) { return qRound(100 * request.validationShare); },
                   [](TrainingRequest& request, int percent) { request.validationShare = percent / 100.0; }});
    share->setSuffix(" %");
    showOnlyIf(share, std::not_fn(hasFolder));
    showOnlyIf(addPath({"validationFolder", "Its folder", "It has the same sub-folders."}, {},
                       &TrainingRequest::validation, chooseValidation),
               hasFolder);

    follow([this](const TrainingRequest& request) {
        if (std::exchange(listed_, request.data) != request.data) {
            findClasses(request.data);
        }
        showClasses();
    });
}

void DataCard::findClasses(const std::filesystem::path& folder) {
    classes_.clear();
    std::exchange(stop_, {}).request_stop();
    listing_.supersede([folder, stop = stop_.get_token()] {
        try {
            return classFoldersIn(folder, stop);
        } catch (const std::exception&) {
            return std::vector<ClassFolder>(); // The forecast says what is wrong.
        }
    });
}

void DataCard::showClasses() {
    const QSignalBlocker quiet(list_);
    if (list_->count() != std::ssize(classes_)) {
        list_->clear();
        for (const ClassFolder& folder : classes_) {
            list_->addItem(shown(folder.name) + " (" + countText(folder.images) + ")");
        }
    }
    for (int row = 0; row < list_->count(); ++row) {
        list_->item(row)->setCheckState(std::ranges::count(draft().request().unknown, classes_[row].name) > 0
                                            ? Qt::Checked
                                            : Qt::Unchecked);
    }
}

} // namespace oodscope
