#pragma once

#include "ui/common/latest_job.h"
#include "ui/state/shared_state.h"

#include <QDialog>

class QLabel;
class QListWidget;
class QRadioButton;

namespace oodscope {

/// Asks which of a set's images are outliers: whole sub-folders, those that pass the filter, or the selected
/// one.
class HoldOutDialog : public QDialog {
public:
    HoldOutDialog(SharedState& state, SetId set, QWidget* parent);

private:
    void findFiltered(const SharedState& state);
    void offerFiltered(std::vector<std::uint32_t> images);
    HoldOut choice() const;
    void refresh();

    SetId set_;
    std::shared_ptr<const ImageList> images_;
    std::optional<ImageRef> selected_;
    std::vector<std::uint32_t> filtered_;
    QRadioButton* byFolder_;
    QListWidget* folders_;
    QRadioButton* byFilter_;
    QRadioButton* bySelection_;
    QLabel* caution_;
    QPushButton* confirm_ = nullptr;
    LatestJob<std::vector<std::uint32_t>> filtering_;
};

} // namespace oodscope
