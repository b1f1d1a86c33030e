#pragma once

#include <QWidget>

class QLabel;

namespace oodscope {

/// A headline number under its name, with room for a remark beside it.
class Figure : public QWidget {
public:
    Figure(const QString& objectName, const QString& name, const QString& explanation);

    /// A figure with no value hides, so that it is never read as a zero.
    void display(const QString& value, const QString& remark = {});
    QString value() const;
    QString remark() const;

private:
    QLabel* value_;
    QLabel* remark_;
};

} // namespace oodscope
