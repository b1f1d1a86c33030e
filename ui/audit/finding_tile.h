#pragma once

#include <QAbstractButton>

namespace oodscope {

/// A count under its name, which leads to its images.
class FindingTile : public QAbstractButton {
public:
    FindingTile(const QString& objectName, const QString& title, const QString& explanation);

    /// With no count, it shows a dash, so that it is never read as a zero.
    void display(std::optional<std::size_t> count, const QString& aside);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    /// Its owner says which is checked.
    void nextCheckState() override {}

private:
    std::optional<std::size_t> count_;
    QString aside_;
};

} // namespace oodscope
