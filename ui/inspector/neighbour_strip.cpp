#include "pipeline/audit.h"
#include "ui/browser/thumbnail_cache.h"
#include "ui/common/latest_job.h"
#include "ui/common/pictures.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/inspector/review_panel.h"
#include "ui/state/shared_state.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {
namespace {

constexpr std::size_t neighbours = 4;

class NeighbourButton : public QAbstractButton {
public:
    explicit NeighbourButton(std::function<QImage()> picture) : picture_(std::move(picture)) {
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        policy.setRetainSizeWhenHidden(true);
        setSizePolicy(policy);
    }

    QSize sizeHint() const override { return {side, side + QFontMetrics(captionFont()).height()}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const QRect box((width() - side) / 2, 0, side, side);
        painter.fillRect(box, colours().hover);
        drawFitted(painter, box, picture_());
        painter.setFont(captionFont());
        painter.setPen(hasFocus() ? colours().accent : colours().muted);
        painter.drawText(rect().adjusted(0, side, 0, 0), Qt::AlignHCenter,
                         painter.fontMetrics().elidedText(text(), Qt::ElideRight, width()));
        if (hasFocus()) {
            painter.drawRect(box.adjusted(0, 0, -1, -1));
        }
    }

private:
    static constexpr int side = 56;

    std::function<QImage()> picture_;
};

class NeighbourStrip : public QWidget {
public:
    explicit NeighbourStrip(SharedState& state)
        : state_(state), title_(makeLabel(Look::Muted)),
          searching_([this](Found found) { present(std::move(found)); }) {
        title_->setObjectName("neighboursTitle");
        QHBoxLayout* row = makeRow({}, 3);
        for (std::size_t place = 0; place < neighbours; ++place) {
            row->addWidget(buttons_[place] = new NeighbourButton([this, place] {
                               const ImageRef image = found_.images.at(place).image;
                               return thumbnails_.find(*found_.snapshot->find(image.set), image.index);
                           }));
            buttons_[place]->hide();
            connect(buttons_[place], &QAbstractButton::clicked, this, [this, place] {
                if (const ImageRef image = found_.images.at(place).image;
                    state_.snapshot()->find(image.set) != nullptr) {
                    state_.select(image);
                }
            });
        }
        QVBoxLayout* layout = makeColumn({title_}, 4);
        layout->addLayout(row);
        setLayout(layout);
        connect(&thumbnails_, &ThumbnailCache::ready, this, [this] { update(); });
        connect(&state, &SharedState::resultsChanged, this, &NeighbourStrip::refresh);
        connect(&state, &SharedState::selectionChanged, this, [this] {
            searching_.abandon();
            refresh();
        });
    }

private:
    struct Found {
        SnapshotPtr snapshot;
        std::vector<NearImage> images;
    };

    void refresh() {
        if (const auto image = state_.selection(); image && state_.snapshot()->model) {
            searching_.refresh([snapshot = state_.snapshot(), image = *image] {
                return Found{snapshot, nearestFamiliar(*snapshot, image, neighbours)};
            });
        }
    }

    void present(Found found) {
        found_ = std::move(found);
        for (std::size_t place = 0; place < neighbours; ++place) {
            buttons_[place]->setVisible(place < found_.images.size());
            if (place >= found_.images.size()) {
                continue;
            }
            const auto [image, cosine] = found_.images[place];
            const SetView& set = *found_.snapshot->find(image.set);
            const QString label = shown(givenLabelOf(*found_.snapshot, set, image.index));
            const QString path = shown(set.images->paths[image.index]);
            title_->setText(set.role == Role::Id    ? "Nearest ID images"
                            : set.role == Role::Fit ? "Nearest fit images"
                                                    : "Nearest in its set");
            buttons_[place]->setText(label.isEmpty() ? fixedText(cosine, 2) : label);
            introduce(buttons_[place], "neighbour" + QString::number(place), path,
                      path + "\nThe cosine between their features is " + fixedText(cosine, 3) + ".");
        }
        setVisible(!found_.images.empty());
        update();
    }

    SharedState& state_;
    QLabel* title_;
    std::array<NeighbourButton*, neighbours> buttons_{};
    Found found_;
    ThumbnailCache thumbnails_;
    LatestJob<Found> searching_;
};

} // namespace

QWidget* makeNeighbourStrip(SharedState& state) {
    return new NeighbourStrip(state);
}

} // namespace oodscope
