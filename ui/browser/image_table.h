#pragma once

#include "ui/common/long_table.h"

namespace oodscope {

class ImageTableModel;

/// Shows an ImageTableModel as rows. Its header only asks for an order; the engine does the sorting.
class ImageTable : public LongTable {
public:
    explicit ImageTable(ImageTableModel* images);
};

} // namespace oodscope
