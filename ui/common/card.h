#pragma once

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QStackedLayout;

namespace oodscope {

/// A titled panel that shows its content, or in its place a hint on what is missing.
class Card : public QFrame {
public:
    Card(const QString& objectName, const QString& title);

    void setContent(QWidget* content);
    /// An empty hint brings the content back.
    void setHint(const QString& hint);
    QString hint() const;

    /// For controls to the right of the title.
    QHBoxLayout* titleRow() const { return titleRow_; }
    void addUnderTitle(QWidget* widget);

private:
    QLabel* hint_;
    QHBoxLayout* titleRow_;
    QStackedLayout* body_;
};

} // namespace oodscope
