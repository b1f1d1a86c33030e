#pragma once

#include "core/head_study.h"
#include "ui/common/long_table.h"

namespace oodscope {

class SharedState;

/// The head's two numbers for each set and then each class, as a median and a range. A row leads to its
/// images.
class GroupTable : public LongTable {
public:
    enum Column : std::uint8_t { Set, Class, Images, First, Second, Last };

    explicit GroupTable(SharedState& state);

    /// The study is of that snapshot.
    void showStudy(SnapshotPtr snapshot, HeadStudy study);

private:
    class Model;
    class RangePainter;

    Model* model_;
};

} // namespace oodscope
