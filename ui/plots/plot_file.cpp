#include "ui/plots/plot_file.h"

#include "core/error.h"
#include "ui/common/look.h"
#include "ui/theme/theme.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSaveFile>
#include <qcustomplot.h>

namespace oodscope {
namespace {

constexpr int margin = 16;
constexpr int gap = 6;

/// A title, a caption, a legend and the plot, from top to bottom, in the screen's pixels.
class Sheet {
public:
    Sheet(QCustomPlot& plot, const PlotHeading& heading)
        : plot_(plot), heading_(heading), titleFont_(plot.font()),
          legend_(heading.legend, plot.width(), plot.width() - 2 * margin) {
        titleFont_.setBold(true);
        titleFont_.setPointSizeF(1.2 * titleFont_.pointSizeF());
        title_ = boxFor(heading.title, titleFont_, margin);
        caption_ = boxFor(heading.caption, captionFont(), title_.bottom() + gap / 2);
    }

    QSize size() const { return plot_.size() + QSize(2 * margin, plotTop() + margin); }

    void draw(QCPPainter& painter) const {
        painter.fillRect(QRect({}, size()).adjusted(0, 0, 1, 1), colours().surface);
        painter.setFont(titleFont_);
        painter.setPen(colours().text);
        painter.drawText(title_, Qt::TextWordWrap | Qt::TextDontClip, heading_.title);
        painter.setFont(captionFont());
        painter.setPen(colours().muted);
        painter.drawText(caption_, Qt::TextWordWrap | Qt::TextDontClip, heading_.caption);
        painter.translate(margin, legendTop());
        painter.save();
        legend_.draw(painter);
        painter.restore();
        painter.translate(0, plotTop() - legendTop());
        // Hairlines would vanish at this resolution, and QCustomPlot would round lines to whole pixels.
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
        plot_.toPainter(&painter);
    }

private:
    QRect boxFor(const QString& text, const QFont& font, int top) const {
        QRect box(margin, top, plot_.width(), 0);
        box.setHeight(QFontMetrics(font).boundingRect(box, Qt::TextWordWrap, text).height());
        return box;
    }
    int legendTop() const { return caption_.bottom() + gap; }
    int plotTop() const { return legendTop() + legend_.height() + gap; }

    QCustomPlot& plot_;
    const PlotHeading& heading_;
    QFont titleFont_;
    LegendLayout legend_;
    QRect title_;
    QRect caption_;
};

bool drawOn(QPaintDevice& device, const Sheet& sheet) {
    QCPPainter painter;
    if (!painter.begin(&device)) {
        return false;
    }
    painter.setRenderHint(QPainter::LosslessImageRendering);
    sheet.draw(painter);
    return painter.end();
}

bool encodePng(const Sheet& sheet, QIODevice& bytes) {
    QImage image(sheet.size() * savedPixelRatio, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(savedPixelRatio);
    if (!drawOn(image, sheet)) {
        return false;
    }
    image.setDotsPerMeterX(image.dotsPerMeterX() * savedPixelRatio);
    image.setDotsPerMeterY(image.dotsPerMeterY() * savedPixelRatio);
    return image.convertToFormat(QImage::Format_RGB32).save(&bytes, "png");
}

// At the screen's resolution, text takes the room that was measured for it.
bool encodePdf(const Sheet& sheet, const QString& title, int dotsPerInch, QIODevice& bytes) {
    QPdfWriter writer(&bytes);
    writer.setTitle(title);
    writer.setCreator("oodscope");
    writer.setResolution(dotsPerInch);
    writer.setPageSize(
        QPageSize(QSizeF(sheet.size()) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    return drawOn(writer, sheet);
}

} // namespace

void writePlotFile(QCustomPlot& plot, const PlotHeading& heading, PlotFormat format,
                   const std::filesystem::path& file) {
    const auto failure = [&](const QString& reason) {
        return InputError("The plot could not be saved as " + file.string() + ": " + reason.toStdString() +
                          ".");
    };
    const Sheet sheet(plot, heading);
    QBuffer bytes;
    if (!bytes.open(QIODevice::WriteOnly) ||
        !(format == PlotFormat::Png ? encodePng(sheet, bytes)
                                    : encodePdf(sheet, heading.title, plot.logicalDpiY(), bytes))) {
        throw failure("it could not be drawn");
    }
    QSaveFile saved(QFile::decodeName(file.c_str()));
    if (!saved.open(QIODevice::WriteOnly) || saved.write(bytes.data()) != bytes.size() || !saved.commit()) {
        throw failure(saved.errorString());
    }
}

} // namespace oodscope
