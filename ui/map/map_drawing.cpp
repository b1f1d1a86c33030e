#include "ui/map/map_drawing.h"

#include "ui/common/wording.h"

namespace oodscope {
namespace {

using Dots = std::vector<ScatterRequest::Dot>;

constexpr int scoreSteps = 10;
constexpr std::size_t mostNamedClasses = 20;

QColor classColour(int index, bool isDark) {
    // Tol's muted scheme, which holds up under colour blindness; past it, hues by the golden angle.
    constexpr std::array<QRgb, 10> first{0x5b4fc0, 0x55b0e0, 0x44aa99, 0x2f8f3f, 0xa3a02c,
                                         0xd9b230, 0xdd6677, 0xa83268, 0xb455c0, 0xe07b28};
    if (index == noLabel) {
        return Qt::gray;
    }
    const QColor colour = index < std::ssize(first)
                              ? QColor(first.at(index))
                              : QColor::fromHsl(index * 137 % 360, 160, 100 + index % 3 * 22);
    return isDark ? colour.lighter(120) : colour;
}

/// Step 0 is the most familiar tenth. Only the last few stand out.
QColor scoreColour(int step, bool isDark) {
    const QColor familiar = isDark ? QColor(0x3f6a94) : QColor(0x9dc0e0);
    const QColor unfamiliar = isDark ? QColor(0xffa23e) : QColor(0xd1400a);
    const auto share = static_cast<float>(std::pow(step / (scoreSteps - 1.0), 3));
    return QColor::fromRgbF(std::lerp(familiar.redF(), unfamiliar.redF(), share),
                            std::lerp(familiar.greenF(), unfamiliar.greenF(), share),
                            std::lerp(familiar.blueF(), unfamiliar.blueF(), share));
}

/// The class, the score's step, or 0.
int shadeOf(const MapRequest& request, const SetView& set, std::uint32_t index) {
    const Snapshot& snapshot = *request.snapshot;
    if (request.colouring == MapColouring::Class) {
        return set.labelOf(index);
    }
    if (request.colouring == MapColouring::Set) {
        return 0;
    }
    const std::vector<double>& usual = snapshot.idScores->empty() ? *set.sortedScores : *snapshot.idScores;
    const auto higher =
        usual.end() - std::ranges::upper_bound(usual, set.columns->scores[snapshot.activeScore][index]);
    return static_cast<int>(
        std::min<std::ptrdiff_t>(scoreSteps - 1, scoreSteps * higher / std::ssize(usual)));
}

/// Over the middle, and clear of most of them.
QPointF topOf(Dots dots) {
    const auto middle = dots.begin() + std::ssize(dots) / 2;
    std::ranges::nth_element(dots, middle, {}, &ScatterRequest::Dot::x);
    const double x = middle->x;
    const auto high = dots.begin() + std::ssize(dots) * 9 / 10;
    std::ranges::nth_element(dots, high, {}, &ScatterRequest::Dot::y);
    return {x, high->y};
}

void describeClasses(MapDrawing& drawing, const MapRequest& request, const std::map<int, Dots>& dotsOfClass) {
    for (const auto& [label, dots] : dotsOfClass) {
        const QString name = label == noLabel ? "no label" : classText(*request.snapshot, label);
        if (label == noLabel || dotsOfClass.size() <= mostNamedClasses) {
            drawing.legend.push_back({name, classColour(label, request.isDark)});
        }
        if (label != noLabel && dotsOfClass.size() <= mostNamedClasses) {
            drawing.names.emplace_back(name, topOf(dots));
        }
    }
}

} // namespace

MapDrawing drawMap(const MapRequest& request) {
    MapDrawing drawing{.dots = {request.snapshot, {}, request.size, request.pixelRatio, request.part}};
    std::vector<const SetView*> sets;
    for (const SetView& set : request.snapshot->sets) {
        sets.push_back(&set);
        if (request.colouring == MapColouring::Set) {
            drawing.legend.push_back({shown(set.name), request.setColours.at(set.id)});
        }
    }
    // The largest first, so that it hides none of the others.
    std::ranges::stable_sort(sets, std::greater(), [](const SetView* set) { return set->counts.scored; });
    std::map<int, Dots> dotsOfClass;
    for (const SetView* set : sets) {
        const std::vector<std::uint32_t>& nodes = request.audit->sets.at(set->id).node;
        // Those that the model puts in another class come last, or that class would cover them.
        std::map<std::pair<bool, int>, Dots> dotsOfShade;
        for (std::uint32_t index = 0; index < nodes.size(); ++index) {
            if (set->isScored(index)) {
                const MapPoint place = (*request.audit->map)[nodes[index]];
                const bool isAstray = request.colouring == MapColouring::Class &&
                                      set->labelOf(index) != set->columns->predicted[index];
                dotsOfShade[{isAstray, shadeOf(request, *set, index)}].push_back({index, place.x, place.y});
            }
        }
        for (auto& [kind, dots] : dotsOfShade) {
            const int shade = kind.second;
            if (request.colouring == MapColouring::Class) {
                std::ranges::copy(dots, std::back_inserter(dotsOfClass[shade]));
            }
            const QColor colour = request.colouring == MapColouring::Set ? request.setColours.at(set->id)
                                  : request.colouring == MapColouring::Class
                                      ? classColour(shade, request.isDark)
                                      : scoreColour(shade, request.isDark);
            drawing.dots.layers.push_back({set->id, colour, request.chosenSet.value_or(set->id) != set->id,
                                           std::make_shared<const Dots>(std::move(dots))});
        }
    }
    describeClasses(drawing, request, dotsOfClass);
    if (request.colouring == MapColouring::Score) {
        const bool hasId = !request.snapshot->idScores->empty();
        drawing.legend = {{"familiar", scoreColour(0, request.isDark)},
                          {hasId ? "lower than 90 % of ID" : "the lowest tenth of its set",
                           scoreColour(scoreSteps - 1, request.isDark)}};
    }
    std::ranges::stable_partition(drawing.dots.layers, &ScatterRequest::Layer::setAside);
    drawing.raster = drawScatter(drawing.dots);
    return drawing;
}

PickedImages imagesInside(const MapDrawing& drawing, const QPolygonF& lasso) {
    PickedImages picked{.title = "Lassoed on the map"};
    const QRectF bounds = lasso.boundingRect();
    for (const ScatterRequest::Layer& layer : drawing.dots.layers) {
        for (const auto [index, x, y] : *layer.dots) {
            if (!layer.setAside && bounds.contains(x, y) && lasso.containsPoint({x, y}, Qt::WindingFill)) {
                picked.images.push_back({layer.set, index});
            }
        }
    }
    std::ranges::sort(picked.images);
    return picked;
}

} // namespace oodscope
