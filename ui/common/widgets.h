#pragma once

#include "ui/common/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <initializer_list>

// Small building blocks. Labels made here show plain text, so a file's name can never be read as markup.
namespace oodscope {

QLabel* makeLabel(Look look = Look::Plain, const QString& text = {});
QLabel* makeParagraph(Look look = Look::Plain, const QString& text = {});
/// Hides the label while the text is empty.
void showText(QLabel* label, const QString& text);

QToolButton* makeButton(Look look, const QString& text, const QString& explanation);
/// The explanation is all that a screen reader has to go by, so it is the name as well.
QToolButton* makeIconButton(const QString& icon, const QString& explanation);
QFrame* makeFrame(Look look);
/// A vertical scroll area around `content`, with no ground of its own.
QWidget* makeScrolling(QLayout* content);

/// Names a widget for tests and screen readers, and gives it its tooltip.
void introduce(QWidget* widget, const QString& objectName, const QString& name, const QString& explanation);

/// A null entry takes up the spare room.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing = 6);
QVBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, int spacing = 6);

/// One line that gives way when room is short, and then shows its whole text as a tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Look look = Look::Plain, Qt::TextElideMode mode = Qt::ElideRight);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode mode_;
};

/// The dot that stands for a set.
QPixmap swatch(const QColor& colour, qreal pixelRatio);

} // namespace oodscope
