#pragma once

#include <QWidget>

#include <vector>

namespace oodscope {

/// A bar for each of the likeliest classes, as many as there is room for.
class ClassBars : public QWidget {
public:
    struct Bar {
        QString name;
        double probability = 0;

        bool operator==(const Bar&) const = default;
    };

    /// `model` gives the colour.
    explicit ClassBars(std::size_t model);

    void setBars(std::vector<Bar> bars);
    const std::vector<Bar>& bars() const { return bars_; }

    QSize minimumSizeHint() const override { return {120, 2 * fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::size_t model_;
    std::vector<Bar> bars_;
};

} // namespace oodscope
