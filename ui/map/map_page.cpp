#include "ui/map/map_page.h"

#include "ui/audit/audit_card.h"
#include "ui/common/widgets.h"
#include "ui/map/map_drawing.h"
#include "ui/plots/legend.h"
#include "ui/plots/plot.h"
#include "ui/state/audit_state.h"
#include "ui/theme/theme.h"

#include <QComboBox>

namespace oodscope {
namespace {

class MapPlot : public Plot {
public:
    MapPlot(SharedState& state, Legend& key)
        : Plot(state, "map", "Map of the features",
               "A dot for each image; those that the model finds alike lie together. Draw around dots to see "
               "their images, or click one. Arrow keys move a rectangle. The wheel, + and − zoom, and 0 "
               "shows all."),
          legend_(key), drawing_([this](MapDrawing drawn) { adopt(std::move(drawn)); }),
          picking_([this](PickedImages picked) {
              ImageFilter filter = this->state().filterWithoutPick();
              filter.picked = picked_ = std::make_shared<const PickedImages>(std::move(picked));
              this->state().setFilter(filter);
          }),
          clicking_([&state](std::optional<ImageRef> image) {
              if (image && state.snapshot()->find(image->set) != nullptr) {
                  state.select(image);
              }
          }) {
        // The axes have no meaning.
        xAxis->setVisible(false);
        yAxis->setVisible(false);
        xAxis->grid()->setVisible(false);
        yAxis->grid()->setVisible(false);
    }

    void present(const std::shared_ptr<const Audit>& audit, MapColouring colouring) {
        const bool isOtherAudit = std::exchange(audit_, audit) != audit;
        if (isOtherAudit) {
            part_.reset();
        }
        if (std::exchange(colouring_, colouring) != colouring || isOtherAudit) {
            invalidate();
        }
    }

private:
    void rebuild() override {
        if (!audit_ || audit_ != state().audit().audit()) {
            return;
        }
        replot(); // Lays out the area, which gives the raster its size.
        MapRequest request{state().snapshot(),
                           audit_,
                           colouring_,
                           {},
                           state().filter().set,
                           colours().surface.lightness() < 128,
                           axisRect()->size(),
                           pixelRatio(),
                           part_};
        for (const SetView& set : snapshot().sets) {
            request.setColours[set.id] = state().colourOf(set.id);
        }
        if (isBeingSaved()) {
            adopt(drawMap(request));
        } else {
            drawing_.refresh([request] { return drawMap(request); });
        }
    }

    void adopt(MapDrawing drawn) {
        drawn_ = std::move(drawn);
        legend_.setEntries(drawn_.legend);
        xAxis->setRange(drawn_.raster.h.low, drawn_.raster.h.high);
        yAxis->setRange(drawn_.raster.g.low, drawn_.raster.g.high);
        if (!drawn_.dots.part) {
            whole_ = {xAxis->range().lower, yAxis->range().lower, xAxis->range().size(),
                      yAxis->range().size()};
        }
        replot();
    }

    void showPart(QRectF part) {
        part.moveLeft(std::max(whole_.left(), std::min(part.left(), whole_.right() - part.width())));
        part.moveTop(std::max(whole_.top(), std::min(part.top(), whole_.bottom() - part.height())));
        part_ = part.width() < 0.999 * whole_.width() ? std::optional(part) : std::nullopt;
        invalidate();
    }

    /// `fixed` stays where it is on screen.
    void zoom(double factor, QPointF fixed) {
        constexpr double mostZoom = 64;
        if (const QRectF part = part_.value_or(whole_); !part.isEmpty()) {
            factor = std::min(factor, mostZoom * part.width() / whole_.width());
            showPart({fixed + (part.topLeft() - fixed) / factor, part.size() / factor});
        }
    }

    QPointF keyboardPlace() const {
        const QRectF part = part_.value_or(whole_);
        const QPointF picked = lasso_.boundingRect().center();
        return !lasso_.isEmpty() && part.contains(picked) ? picked : part.center();
    }

    void wheelEvent(QWheelEvent* event) override {
        zoom(std::pow(1.25, event->angleDelta().y() / 120.0), placeAt(event->position()));
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (const int key = event->key();
            key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
            zoom(key == Qt::Key_Minus ? 0.5 : 2, keyboardPlace());
        } else if (key == Qt::Key_0) {
            showPart(whole_);
        } else {
            Plot::keyPressEvent(event);
        }
    }

    void drawData(QPainter& painter) override {
        painter.drawImage(area(), drawn_.raster.image);
        for (const auto& [name, foot] : drawn_.names) {
            if (drawn_.dots.part && !drawn_.dots.part->contains(foot)) {
                continue;
            }
            const QSizeF size = painter.fontMetrics().size(0, name) + QSize(10, 4);
            drawTag(painter, pixelOf(foot.x(), foot.y()) - QPointF(size.width() / 2, size.height() + 2), name,
                    colours().text, faded(colours().surface, 0.75F));
        }
    }

    void drawMarks(QPainter& painter) override {
        if (isDrawing_ || (picked_ && state().filter().picked == picked_)) {
            QPolygonF outline;
            for (const QPointF& corner : lasso_) {
                outline << pixelOf(corner.x(), corner.y());
            }
            painter.setPen(QPen(colours().accent, 1.5));
            painter.setBrush(faded(colours().accent, 0.1F));
            painter.drawPolygon(outline, Qt::WindingFill);
        }
        const auto image = state().selection();
        if (image && audit_ && audit_->sets.contains(image->set)) {
            const MapPoint place = (*audit_->map)[audit_->sets.at(image->set).node[image->index]];
            painter.setPen(QPen(colours().text, 2));
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(pixelOf(place.x, place.y), 6, 6);
        }
    }

    QPointF placeAt(QPointF pixel) const {
        return {xAxis->pixelToCoord(pixel.x()), yAxis->pixelToCoord(pixel.y())};
    }

    void follow(const Gesture& gesture) override {
        if (gesture.isDrag) {
            if (!std::exchange(isDrawing_, !gesture.finished)) {
                lasso_ = QPolygonF({placeAt(gesture.start)});
            }
            lasso_ << placeAt(gesture.end);
            if (gesture.finished) {
                pick();
            }
            redrawMarks();
        } else if (gesture.finished) {
            clicking_.supersede([drawn = drawn_, position = gesture.end - area().topLeft()] {
                return nearestDot(drawn.dots, drawn.raster, position);
            });
        }
    }

    void step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) override {
        QRectF box({}, part_.value_or(whole_).size() / 5);
        const QPointF move(direction.x() * box.width() / 2, direction.y() * box.height() / 2);
        const QPointF to = keyboardPlace() + move;
        box.moveCenter({std::clamp(to.x(), whole_.left(), whole_.right()),
                        std::clamp(to.y(), whole_.top(), whole_.bottom())});
        lasso_ = box;
        if (part_ && !part_->contains(box)) {
            showPart(part_->translated(move));
        }
        pick();
    }

    void pick() {
        picking_.supersede([drawn = drawn_, lasso = lasso_] { return imagesInside(drawn, lasso); });
    }

    Legend& legend_;
    std::shared_ptr<const Audit> audit_;
    MapColouring colouring_ = MapColouring::Set;
    MapDrawing drawn_;
    // These three are in the map's own units.
    QRectF whole_;
    std::optional<QRectF> part_;
    QPolygonF lasso_;
    bool isDrawing_ = false;
    std::shared_ptr<const PickedImages> picked_;
    LatestJob<MapDrawing> drawing_;
    LatestJob<PickedImages> picking_;
    LatestJob<std::optional<ImageRef>> clicking_;
};

class MapPage : public AuditCard {
public:
    explicit MapPage(SharedState& state)
        : AuditCard(state, "mapCard", "Map", AuditDepth::ChecksAndMap), colouring_(new QComboBox) {
        auto* legend = new Legend;
        plot_ = new MapPlot(state, *legend);
        setLook(colouring_, Look::Quiet);
        introduce(colouring_, "mapColouring", "Colour of the dots",
                  "Colour the dots by their set, their label or their score.");
        colouring_->addItems({"By set", "By class", "By score"});
        connect(colouring_, &QComboBox::activated, this, [this] {
            isColouringChosen_ = true;
            refresh();
        });
        titleRow()->addSpacing(8);
        titleRow()->addWidget(legend, 1);
        titleRow()->addWidget(colouring_);
        setContent(plot_);
    }

private:
    QString showReview(const Review& review) override {
        if (!review.audit->map) {
            return "This model gives no features, so there is no map. Open its checkpoint, or a general "
                   "model.";
        }
        if (const Snapshot& snapshot = *review.snapshot; !isColouringChosen_) {
            const MapColouring telling = snapshot.sets.size() > 1            ? MapColouring::Set
                                         : snapshot.sets.front().calibration ? MapColouring::Class
                                                                             : MapColouring::Score;
            colouring_->setCurrentIndex(static_cast<int>(telling));
        }
        plot_->present(review.audit, static_cast<MapColouring>(colouring_->currentIndex()));
        return {};
    }

    QComboBox* colouring_;
    bool isColouringChosen_ = false;
    MapPlot* plot_;
};

} // namespace

QWidget* makeMapPage(SharedState& state) {
    return new MapPage(state);
}

} // namespace oodscope
