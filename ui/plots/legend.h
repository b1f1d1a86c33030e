#pragma once

#include "ui/state/shared_state.h"

#include <QWidget>

namespace oodscope {

/// Names the colours of the plotted sets, on as many lines as they need, up to three.
class Legend : public QWidget {
public:
    explicit Legend(const SharedState& state);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Entry {
        SetId set;
        QString name;
        QRect place;
    };

    void arrange();

    const SharedState& state_;
    std::vector<Entry> entries_;
};

} // namespace oodscope
