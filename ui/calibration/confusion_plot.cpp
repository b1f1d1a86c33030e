#include "ui/calibration/confusion_plot.h"

#include "ui/common/look.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

#include <numeric>

namespace oodscope {
namespace {

/// Text stays readable on the strongest of these, in both themes.
QColor shade(const QColor& colour, double strength) {
    return faded(colour, static_cast<float>(0.08 + 0.47 * strength));
}

} // namespace

ConfusionPlot::ConfusionPlot(SharedState& state)
    : StudyPlot(
          state, "confusion", "Confusion matrix",
          "How many images of each label went to each class; off the diagonal they are mistakes. Click a "
          "cell, or use the arrow keys, to see its images.") {
    xAxis->setLabel("Predicted");
    yAxis->setLabel("Label");
    yAxis->setRangeReversed(true);
    xAxis->grid()->setVisible(false);
    yAxis->grid()->setVisible(false);
}

std::vector<LegendEntry> ConfusionPlot::savedLegend() const {
    if (!study()) {
        return {};
    }
    return {{"Right, shaded by share of the label", shade(state().colourOf(study()->request.set), 1)},
            {"Mistakes, shaded by count", shade(colours().flagged, 1)}};
}

void ConfusionPlot::rebuild() {
    classes_.clear();
    matrix_ = {};
    remark_.clear();
    const int line = QFontMetrics(captionFont()).height();
    const int rowName = std::min(width() / 4, 10 * line);
    const int columnName = std::min(height() * 3 / 10, 7 * line);
    if (study()) {
        chooseClasses({width() - rowName - 3 * line, height() - columnName * 3 / 4 - 3 * line});
    }
    const int count = std::max(1, static_cast<int>(classes_.size()));
    const int cellWidth = (width() - rowName - 3 * line) / count;
    const bool areLevel =
        cellWidth > columnName || std::ranges::all_of(classes_, [&](std::int32_t index) {
            return QFontMetrics(captionFont()).horizontalAdvance(nameOfClass(index)) < cellWidth - 4;
        });
    xAxis->setTickLabelRotation(areLevel ? 0 : -45);
    labelAxis(xAxis, areLevel ? cellWidth - 2 : columnName);
    labelAxis(yAxis, rowName);
    axisRect()->setMinimumMargins({0, remark_.isEmpty() ? 2 : line + 3, 22, 0});
}

void ConfusionPlot::chooseClasses(QSize room) {
    const QFontMetrics metrics(captionFont());
    const int fitting =
        std::min(room.height() / (metrics.ascent() + 1), room.width() / (metrics.height() + 4));
    const auto limit = static_cast<std::size_t>(std::clamp<int>(fitting, 2, ShownStudy::mostClasses));
    const std::size_t all = study()->confusion->imagesOfLabel.size();
    if (all <= limit) {
        classes_.resize(all);
        std::iota(classes_.begin(), classes_.end(), 0);
    } else {
        classes_ = study()->mostConfused.mostConfused(limit);
    }
    matrix_ = study()->mostConfused.among(classes_);
    if (all <= limit) {
        return;
    }
    const QString shownCount = countText(classes_.size());
    if (classes_.size() == study()->classesInUse) {
        remark_ = QString("The %1 of %2 classes that occur").arg(shownCount, countText(all));
    } else if (study()->mistakes == 0) {
        remark_ = QString("%1 of %2 classes; none has a mistake").arg(shownCount, countText(all));
    } else {
        remark_ = QString("%1 most confused of %2 classes: %3 of %4")
                      .arg(shownCount, countText(all), countText(matrix_.mistakes()),
                           countText(study()->mistakes, "mistake"));
    }
}

void ConfusionPlot::labelAxis(QCPAxis* axis, int widestName) {
    const QFontMetrics metrics(captionFont());
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (double place = 0; const std::int32_t index : classes_) {
        ticker->addTick(place++, metrics.elidedText(nameOfClass(index), Qt::ElideRight, widestName));
    }
    axis->setTicker(ticker);
    axis->setRange(-0.5, std::max<double>(1, classes_.size()) - 0.5);
}

void ConfusionPlot::drawData(QPainter& painter) {
    painter.setPen(QPen(colours().hover, 1));
    for (int index = 0; index < std::ssize(classes_); ++index) {
        const QRectF box = boxOfCell({index, index});
        painter.drawLine(QLineF(area().left(), box.top(), area().right(), box.top()));
        painter.drawLine(QLineF(box.right(), area().top(), box.right(), area().bottom()));
    }
    double commonestMistake = 1;
    for (const auto& [pair, count] : matrix_.cells) {
        commonestMistake = std::max<double>(commonestMistake, pair.label != pair.predicted ? count : 0);
    }
    painter.setPen(colours().text);
    for (const auto& [pair, count] : matrix_.cells) {
        const QRectF box = boxOfCell(*cellOf(pair));
        const auto images = static_cast<double>(count);
        painter.fillRect(box, pair.label == pair.predicted
                                  ? shade(state().colourOf(study()->request.set),
                                          images / matrix_.imagesOfLabel[pair.label])
                                  : shade(colours().flagged, images / commonestMistake));
        if (const QString text = countText(count);
            painter.fontMetrics().horizontalAdvance(text) <= box.width()) {
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
        }
    }
    painter.setPen(colours().muted);
    painter.drawText(QRectF(0, 0, area().right(), area().top()), Qt::AlignRight | Qt::AlignTop,
                     painter.fontMetrics().elidedText(remark_, Qt::ElideRight, qRound(area().right())));
}

void ConfusionPlot::drawMarks(QPainter& painter) {
    if (const auto cell = pickedCell()) {
        painter.setPen(QPen(colours().accent, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(boxOfCell(*cell));
    }
}

void ConfusionPlot::follow(const Gesture& gesture) {
    if (!classes_.empty() && area().contains(gesture.start)) {
        pickCell(cellAt(gesture.end));
    }
}

void ConfusionPlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    if (!classes_.empty()) {
        const auto cell = pickedCell();
        pickCell(cell ? cellAt(boxOfCell(*cell + QPoint(direction.x(), -direction.y())).center()) : QPoint());
    }
}

QString ConfusionPlot::describeAt(QPointF position) const {
    if (classes_.empty() || !area().contains(position)) {
        return {};
    }
    const ClassPair pair = pairAt(cellAt(position));
    return QString("%1: %2 of the %3 with that label.")
        .arg(titleOf(pair), countText(matrix_.countOf(pair)),
             countText(matrix_.imagesOfLabel[pair.label], "image"));
}

QString ConfusionPlot::nameOfClass(std::int32_t index) const {
    return classText(*study()->snapshot, index);
}

std::optional<QPoint> ConfusionPlot::cellOf(ClassPair pair) const {
    const auto column = std::ranges::find(classes_, pair.predicted);
    const auto row = std::ranges::find(classes_, pair.label);
    if (column == classes_.end() || row == classes_.end()) {
        return std::nullopt;
    }
    return QPoint(static_cast<int>(column - classes_.begin()), static_cast<int>(row - classes_.begin()));
}

ClassPair ConfusionPlot::pairAt(QPoint cell) const {
    return {.label = classes_[cell.y()], .predicted = classes_[cell.x()]};
}

QPoint ConfusionPlot::cellAt(QPointF position) const {
    const auto along = [this](const QCPAxis* axis, double pixel) {
        return std::clamp(qRound(axis->pixelToCoord(pixel)), 0, static_cast<int>(classes_.size()) - 1);
    };
    return {along(xAxis, position.x()), along(yAxis, position.y())};
}

QRectF ConfusionPlot::boxOfCell(QPoint cell) const {
    return {pixelOf(cell.x() - 0.5, cell.y() - 0.5), pixelOf(cell.x() + 0.5, cell.y() + 0.5)};
}

// The pick is kept by its classes, as rows and columns change with the size of the plot.
std::optional<QPoint> ConfusionPlot::pickedCell() const {
    const auto part = pickedPart();
    return part ? cellOf({.label = part->y(), .predicted = part->x()}) : std::nullopt;
}

QString ConfusionPlot::titleOf(ClassPair pair) const {
    return nameOfClass(pair.label) + ", predicted " + nameOfClass(pair.predicted);
}

void ConfusionPlot::pickCell(QPoint cell) {
    const ClassPair pair = pairAt(cell);
    pick({pair.predicted, pair.label}, titleOf(pair),
         [pair](const ShownStudy& of) { return imagesOfCell(of.set(), pair); });
}

} // namespace oodscope
