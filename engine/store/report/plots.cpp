#include "store/report/plots.h"

#include "core/review_text.h"
#include "store/report/html.h"

#include <cmath>
#include <format>

namespace oodscope {
namespace {

struct Range {
    double low = 0;
    double high = 1;

    double shareOf(double value) const {
        return high > low ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0.5;
    }
};

/// A plot's frame and axes. The style sheet has the classes c0 to c7, a colour each.
class Canvas {
public:
    static constexpr double left = 52, top = 10, width = 396, height = 220;

    Canvas(Range across, Range up) : across_(across), up_(up) {}

    double x(double value) const { return left + width * across_.shareOf(value); }
    double y(double value) const { return top + height * (1 - up_.shareOf(value)); }

    template <typename... Values>
    void add(std::format_string<Values...> shape, Values&&... values) {
        std::format_to(std::back_inserter(svg_), shape, std::forward<Values>(values)...);
    }

    void addAxes(std::string_view acrossName, std::string_view upName) {
        for (const double tick : ticksOf(up_)) {
            add(R"(<path class="grid" d="M{} {:.1f}h{}"/><text x="{}" y="{:.1f}" text-anchor="end">{:g}</text>)",
                left, y(tick), width, left - 6, y(tick) + 4, tick);
        }
        for (const double tick : ticksOf(across_)) {
            add(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}</text>)", x(tick), top + height + 16,
                tick);
        }
        add(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", left + width / 2, top + height + 34,
            escaped(acrossName));
        add(R"svg(<text transform="translate(12 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
            top + height / 2, escaped(upName));
    }

    void addToLegend(std::size_t colour, std::string_view name) {
        legend_ += std::format(R"(<span><i class="c{}"></i>{}</span> )", colour % 8, escaped(name));
    }

    std::string figure(std::string_view title, std::string_view caption) const {
        return std::format(
            R"(<figure class="plot"><h3>{0}</h3><div class="legend">{1}</div><svg viewBox="0 0 460 270" role="img" aria-label="{0}">{2}</svg><figcaption>{3}</figcaption></figure>)",
            escaped(title), legend_, svg_, escaped(caption));
    }

private:
    static std::vector<double> ticksOf(Range range) {
        if (!(range.high - range.low > 1e-9 * std::abs(range.low))) {
            return {range.low};
        }
        const double decade = std::pow(10, std::floor(std::log10((range.high - range.low) / 3)));
        const double steps = (range.high - range.low) / decade;
        const double step = decade * (steps > 14 ? 5 : steps > 6 ? 2 : 1);
        std::vector<double> ticks;
        for (auto place = std::llround(std::ceil(range.low / step));
             static_cast<double>(place) <= range.high / step + 1e-6; ++place) {
            ticks.push_back(static_cast<double>(place) * step);
        }
        return ticks;
    }

    Range across_;
    Range up_;
    std::string svg_;
    std::string legend_;
};

std::size_t colourOf(const Snapshot& snapshot, const SetView& set) {
    return static_cast<std::size_t>(&set - snapshot.sets.data()) % 8;
}

} // namespace

std::string scorePlot(const Review& review) {
    constexpr std::size_t bins = 44;
    const Snapshot& snapshot = *review.snapshot;
    std::vector<const SetView*> sets = review.setsIn(std::nullopt);
    std::erase_if(sets, [&](const SetView* set) {
        return !snapshot.showsByDefault(*set) || set->sortedScores->empty();
    });
    Range scores{review.threshold.value_or(HUGE_VAL), review.threshold.value_or(-HUGE_VAL)};
    for (const SetView* set : sets) {
        const std::vector<double>& sorted = *set->sortedScores;
        scores = {std::min(scores.low, sorted[sorted.size() / 200]), std::max(scores.high, sorted.back())};
    }
    if (sets.empty() || !std::isfinite(scores.high - scores.low)) {
        return {};
    }
    std::vector<std::array<double, bins>> shares(sets.size());
    double tallest = 0;
    for (std::size_t place = 0; place < sets.size(); ++place) {
        for (const double score : *sets[place]->sortedScores) {
            double& share =
                shares[place][std::min(bins - 1, static_cast<std::size_t>(scores.shareOf(score) * bins))];
            tallest =
                std::max(tallest, share += 100 / static_cast<double>(sets[place]->sortedScores->size()));
        }
    }
    Canvas canvas(scores, {0, 1.05 * tallest});
    canvas.addAxes(snapshot.scores[snapshot.activeScore].id + " (higher is more familiar)", "% of the set");
    for (std::size_t place = 0; place < sets.size(); ++place) {
        canvas.addToLegend(colourOf(snapshot, *sets[place]), sets[place]->name);
        canvas.add(R"(<path class="area c{}" d="M{} {:.1f})", colourOf(snapshot, *sets[place]), Canvas::left,
                   canvas.y(0));
        for (const double share : shares[place]) {
            canvas.add("V{:.1f}h{}", canvas.y(share), Canvas::width / bins);
        }
        canvas.add(R"(V{:.1f}"/>)", canvas.y(0));
    }
    if (review.threshold) {
        canvas.add(R"(<path class="guide" d="M{:.1f} {}v{}"/>)", canvas.x(*review.threshold), Canvas::top,
                   Canvas::height);
    }
    return canvas.figure(
        "Scores", std::string(review.threshold ? "Images left of the dashed threshold are flagged. " : "") +
                      "The first bar also holds all lower scores.");
}

std::string reliabilityPlot(const SetView& set, const SetCalibration& calibration) {
    const Reliability& reliability = calibration.before;
    const Calibration& figures = reliability.figures;
    Canvas canvas({0, 100}, {0, 100});
    canvas.addAxes("confidence, %", "accuracy, %");
    canvas.addToLegend(0, "accuracy in a bin, with its 95 % interval");
    canvas.add(R"(<path class="guide" d="M{} {}L{} {}"/>)", canvas.x(0), canvas.y(0), canvas.x(100),
               canvas.y(100));
    for (std::size_t bin = 0; bin < figures.bins.size(); ++bin) {
        if (const auto& accuracy = reliability.accuracies[bin]) {
            canvas.add(
                R"(<path class="area c0" d="M{0:.1f} {1:.1f}V{2:.1f}"/><circle class="c0" cx="{0:.1f}" cy="{3:.1f}" r="3.5"/>)",
                canvas.x(100 * figures.bins[bin].confidence), canvas.y(100 * accuracy->low),
                canvas.y(100 * accuracy->high), canvas.y(100 * accuracy->value));
        }
    }
    return canvas.figure(
        "Reliability on " + set.name,
        std::format(
            "Accuracy is {:.1f} % on {} labelled images. ECE is {:.3f}, where noise alone would give {:.3f}.",
            100 * figures.accuracy, groupedText(figures.count), figures.ece, figures.eceNoiseFloor));
}

std::string classPlot(const Review& review) {
    constexpr std::size_t mostShown = 14;
    const Snapshot& snapshot = *review.snapshot;
    struct Bar {
        std::size_t images = 0;
        std::size_t errors = 0;
        std::size_t label = 0;
    };
    std::vector<Bar> bars(snapshot.classNames->size());
    for (const SetView& set : snapshot.sets) {
        const SetAudit& audit = review.audit->sets.at(set.id);
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (!std::isnan(audit.labelQuality[index])) {
                Bar& bar = bars[set.labelOf(index)];
                bar = {bar.images + 1, bar.errors + (audit.findings[index].has(Finding::LabelError) ? 1 : 0),
                       static_cast<std::size_t>(set.labelOf(index))};
            }
        }
    }
    std::erase_if(bars, [](const Bar& bar) { return bar.errors == 0; });
    std::ranges::stable_sort(bars, std::greater(), &Bar::errors);
    bars.resize(std::min(bars.size(), mostShown));
    Canvas canvas({}, {});
    const double pitch = std::min(26.0, 260 / static_cast<double>(std::max<std::size_t>(bars.size(), 1)));
    for (double y = 4; const Bar& bar : bars) {
        const double length =
            220 * static_cast<double>(bar.errors) / static_cast<double>(bars.front().errors);
        canvas.add(
            R"(<text x="134" y="{0:.1f}" text-anchor="end">{1}</text><rect class="c1" x="140" y="{2:.1f}" width="{3:.1f}" height="{4:.1f}"/><text x="{5:.1f}" y="{0:.1f}">{6} of {7}</text>)",
            y + pitch / 2 + 2, escaped((*snapshot.classNames)[bar.label]), y, length, pitch - 5, 146 + length,
            groupedText(bar.errors), groupedText(bar.images));
        y += pitch;
    }
    return bars.empty() ? ""
                        : canvas.figure("Label errors by given label",
                                        std::format("Up to {} classes with the most.", mostShown));
}

std::string mapPlot(const Review& review) {
    constexpr std::size_t mostDots = 6000;
    if (!review.audit->map || review.audit->map->empty()) {
        return {};
    }
    const std::vector<MapPoint>& map = *review.audit->map;
    const auto [left, right] = std::ranges::minmax(map, {}, &MapPoint::x);
    const auto [bottom, top] = std::ranges::minmax(map, {}, &MapPoint::y);
    Canvas canvas({left.x, right.x}, {bottom.y, top.y});
    const std::size_t stride = map.size() / mostDots + 1;
    std::vector<const SetView*> sets = review.setsIn(std::nullopt);
    std::ranges::stable_sort(sets, std::greater(), [](const SetView* set) { return set->counts.scored; });
    std::string unusual;
    for (const SetView* set : sets) {
        canvas.addToLegend(colourOf(*review.snapshot, *set), set->name);
        const SetAudit& audit = review.audit->sets.at(set->id);
        std::string dots;
        for (std::size_t index = 0; index < set->images->size(); ++index) {
            if (set->isScored(index) && audit.node[index] % stride == 0) {
                const MapPoint place = map[audit.node[index]];
                (audit.findings[index].has(Finding::Isolated) ? unusual : dots) +=
                    std::format("M{:.1f} {:.1f}h0", canvas.x(place.x) - 20, 1.1 * canvas.y(place.y));
            }
        }
        canvas.add(R"(<path class="dots c{}" d="{}"/>)", colourOf(*review.snapshot, *set), dots);
    }
    canvas.add(R"(<path class="dots unusual" d="{}"/>)", unusual);
    return canvas.figure(
        "Map of the features",
        std::string(
            "Images that the model finds alike lie together. Isolated ones are in the text’s colour.") +
            (stride > 1 ? std::format(" One in {} is drawn.", stride) : ""));
}

} // namespace oodscope
