#include "ui/audit/audit_page.h"

#include <QWidget>

namespace oodscope {

QWidget* makeAuditPage(SharedState& /*state*/) {
    return new QWidget;
}

} // namespace oodscope
