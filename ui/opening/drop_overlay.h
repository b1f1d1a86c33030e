#pragma once

#include "ui/opening/open_paths.h"

#include <QWidget>

namespace oodscope {

/// Covers the window during a drag. It says what a drop would do, and offers folders a zone for each role.
class DropOverlay : public QWidget {
public:
    explicit DropOverlay(QWidget* parent);

    void offer(const Paths& paths);
    void highlight(QPoint position);
    /// None outside the zones, where each folder takes the role that its name suggests.
    std::optional<Role> roleAt(QPoint position) const;
    QRect zoneOf(Role role) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QRect mainZone() const;

    QString plan_;
    bool hasImages_ = false;
    std::optional<Role> highlighted_;
};

} // namespace oodscope
