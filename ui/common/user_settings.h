#pragma once

#include <QSettings>

namespace oodscope {

inline QSettings userSettings() {
    return QSettings("oodscope", "oodscope");
}

} // namespace oodscope
