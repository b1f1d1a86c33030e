#pragma once

#include <QFrame>
#include <QStringList>

class QLabel;

namespace oodscope {

/// Tells of requests that could not be met, without getting in the way. It stays until it is dismissed.
class Banner : public QFrame {
public:
    Banner(const QString& objectName, const QString& name);

    void add(const QString& message);
    void dismiss();

private:
    QLabel* text_;
    QStringList messages_;
};

} // namespace oodscope
