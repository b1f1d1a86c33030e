#include "ui/lab/distance_view.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/lab/lab_state.h"
#include "ui/plots/plot.h"
#include "ui/plots/probability_ticker.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

constexpr double highestLogOdds = 14;
constexpr int gammaSteps = 100;

void chooseGamma(SharedState& state, int steps) {
    ScoreSettings settings = state.snapshot()->scoreSettings;
    settings.genGamma = static_cast<double>(std::clamp(steps, 1, gammaSteps)) / gammaSteps;
    state.session().chooseScoreSettings(settings);
}

class DistancePlot : public Plot {
public:
    DistancePlot(LabState& lab, QSlider* gamma)
        : Plot(lab.shared(), "distance", "Distance from the uniform distribution",
               "How much of the uniform distribution’s entropy a softmax lacks. On the curves the other "
               "classes "
               "share the rest evenly; the dots are the lab’s image. The arrow keys change γ."),
          lab_(lab), gamma_(gamma) {
        usePercentTicks(yAxis);
        yAxis->setRange(0, 1.06);
        yAxis->setLabel("From uniform");
        xAxis->setTicker(QSharedPointer<ProbabilityTicker>::create());
        xAxis->setLabel("Probability of the top class");
        connect(&lab, &LabState::readingsChanged, this, &DistancePlot::redrawMarks);
    }

protected:
    void rebuild() override {
        const std::pair wanted(snapshot().model ? snapshot().model->layout.classes : 0,
                               snapshot().scoreSettings.genGamma);
        if (std::exchange(drawn_, wanted) != wanted) {
            curve_ = wanted.first > 1 ? distanceCurve(wanted.first, wanted.second, highestLogOdds)
                                      : decltype(curve_)();
        }
        xAxis->setRange(curve_.empty() ? 0 : curve_.front().logOdds, highestLogOdds);
    }

    void drawMarks(QPainter& painter) override {
        const LabReading* reading = lab_.reading(0);
        const double line = painter.fontMetrics().height();
        QPointF corner = area().bottomRight() - QPointF(10 * line, 2 * line + 14);
        for (const auto measure : {&UniformDistance::shannon, &UniformDistance::generalised}) {
            const bool isShannon = measure == &UniformDistance::shannon;
            const QColor colour = isShannon ? colours().text : colours().accent;
            QPolygonF points;
            for (const UniformDistance& point : curve_) {
                points << pixelOf(point.logOdds, point.*measure);
            }
            painter.setPen(QPen(colour, line / 7, isShannon ? Qt::DashLine : Qt::SolidLine));
            painter.drawPolyline(points);
            painter.drawLine(corner + QPointF(-2 * line, line / 2 + 2), corner + QPointF(-2, line / 2 + 2));
            QString name = isShannon ? "Shannon" : "Generalised";
            if (reading != nullptr) {
                name += "  " + percentText(reading->distance.*measure);
                painter.setPen(QPen(colours().surface, 1.5));
                painter.setBrush(colour);
                painter.drawEllipse(
                    pixelOf(std::min(reading->distance.logOdds, highestLogOdds), reading->distance.*measure),
                    line / 2.6, line / 2.6);
            }
            corner.ry() += drawTag(painter, corner, name, colour, faded(colours().surface, 0.85F)).height();
        }
    }

    void follow(const Gesture& /*gesture*/) override {}
    void step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) override {
        gamma_->setValue(gamma_->value() + direction.x() + direction.y());
    }
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::ArrowCursor; }
    QString savedCaption() const override { return modelName() + " · γ = " + QString::number(drawn_.second); }
    std::vector<LegendEntry> savedLegend() const override { return {}; }

private:
    LabState& lab_;
    QSlider* gamma_;
    std::pair<std::size_t, double> drawn_; ///< The curve's classes and γ.
    std::vector<UniformDistance> curve_;
};

} // namespace

QWidget* makeDistanceView(LabState& lab) {
    SharedState& state = lab.shared();
    auto* gamma = new QSlider(Qt::Horizontal);
    introduce(gamma, "labGamma", "γ",
              "The generalised entropy’s exponent, which the score GEN uses too. A lower one gives small "
              "probabilities more weight.");
    gamma->setRange(1, gammaSteps);
    QLabel* value = makeLabel();
    value->setMinimumWidth(value->fontMetrics().horizontalAdvance("γ = 0.001"));
    QObject::connect(gamma, &QSlider::valueChanged, gamma,
                     [&state](int steps) { chooseGamma(state, steps); });
    const auto display = [&state, gamma, value] {
        const double present = state.snapshot()->scoreSettings.genGamma;
        value->setText("γ = " + QString::number(present));
        if (!gamma->isSliderDown()) {
            const QSignalBlocker quiet(gamma);
            gamma->setValue(qRound(present * gammaSteps));
        }
    };
    QObject::connect(&state, &SharedState::resultsChanged, gamma, display);
    display();

    auto* view = new QWidget;
    QVBoxLayout* layout = makeColumn({new DistancePlot(lab, gamma)}, 0);
    layout->addLayout(makeRow({value, gamma}, 8));
    view->setLayout(layout);
    return view;
}

} // namespace oodscope
