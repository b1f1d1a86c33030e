#pragma once

#include "pipeline/training.h"
#include "ui/common/latest_job.h"
#include "ui/training/request_editor.h"

class QListWidget;

namespace oodscope {

/// The folder, the classes to hold out, and the validation images.
class DataCard : public RequestEditor {
public:
    explicit DataCard(RequestDraft& draft);
    ~DataCard() override { stop_.request_stop(); }

private:
    void findClasses(const std::filesystem::path& folder);
    void showClasses();

    QListWidget* list_;
    std::vector<ClassFolder> classes_;
    std::filesystem::path listed_;
    std::stop_source stop_;
    LatestJob<std::vector<ClassFolder>> listing_;
};

} // namespace oodscope
