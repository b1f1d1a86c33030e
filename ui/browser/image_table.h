#pragma once

#include "ui/browser/image_table_model.h"
#include "ui/common/long_table.h"

#include <array>

namespace oodscope {

/// Shows an ImageTableModel as rows. Its header only asks for an order; the engine does the sorting.
class ImageTable : public LongTable {
public:
    explicit ImageTable(ImageTableModel* images);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();

    std::array<int, ImageTableModel::columns> fitted_{};
};

} // namespace oodscope
