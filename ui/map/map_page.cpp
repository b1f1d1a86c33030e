#include "ui/map/map_page.h"

#include <QWidget>

namespace oodscope {

QWidget* makeMapPage(SharedState& /*state*/) {
    return new QWidget;
}

} // namespace oodscope
