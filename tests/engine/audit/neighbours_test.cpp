#include "audit/isolation.h"
#include "audit/map_layout.h"
#include "tests/engine/audit/clusters.h"
#include "tests/support/test_support.h"

using namespace oodscope;

namespace {

std::vector<std::pair<double, std::size_t>> byBruteForce(const Points& points, std::size_t point) {
    std::vector<std::pair<double, std::size_t>> others;
    for (std::size_t other = 0; other < points.size(); ++other) {
        double product = 0;
        double own = 0;
        double theirs = 0;
        for (std::size_t axis = 0; axis < points.dimensions; ++axis) {
            const double a = points.rows[point][axis];
            const double b = points.rows[other][axis];
            product += a * b;
            own += a * a;
            theirs += b * b;
        }
        if (other != point) {
            others.emplace_back(2 - 2 * product / std::sqrt(own * theirs), other);
        }
    }
    std::ranges::sort(others);
    return others;
}

} // namespace

class NeighboursTest : public QObject {
    Q_OBJECT

private slots:
    void aZeroVectorIsAtRightAnglesToAll() {
        const std::array<float, 6> values{1, 0, 0.2F, 1, 0, 0};
        const Points points{.dimensions = 2, .rows = {values.data(), &values[2], &values[4]}};
        const NeighbourGraph graph = neighbourGraph(points, 2, {});
        QCOMPARE(graph.of(0)[0].point, 1U);
        VERIFY_NEAR(graph.of(0)[1].distance, 2, 1e-6);
    }

    void findsWhatBruteForceFinds_data() {
        QTest::addColumn<std::size_t>("mostForExact");
        QTest::addColumn<double>("leastRecall");
        QTest::newRow("exact") << mostPointsForExactSearch << 0.999;
        QTest::newRow("indexed") << std::size_t{0} << 0.97;
    }

    void findsWhatBruteForceFinds() {
        QFETCH(std::size_t, mostForExact);
        QFETCH(double, leastRecall);
        const test::Clusters data(2500, 160, 6, 1);
        const NeighbourGraph graph = neighbourGraph(data.points, 10, {}, mostForExact);
        double found = 0;
        for (std::size_t point = 0; point < 2500; point += 25) {
            const auto expected = byBruteForce(data.points, point);
            for (const Neighbour& neighbour : graph.of(point)) {
                const auto place =
                    std::ranges::find(expected, neighbour.point, &std::pair<double, std::size_t>::second);
                QVERIFY(place != expected.end());
                VERIFY_NEAR(neighbour.distance, place->first, 1e-5);
                found += place - expected.begin() < 10 ? 1e-3 : 0;
            }
        }
        QVERIFY2(found >= leastRecall, qPrintable(QString::number(found)));
        QVERIFY(std::ranges::equal(graph.edges, neighbourGraph(data.points, 10, {}, mostForExact).edges, {},
                                   &Neighbour::point, &Neighbour::point));
    }

    void zeroAndEqualPointsHaveNeighboursAndAPlace() {
        const std::vector<float> zero(4);
        for (const std::size_t size : {1, 2, 3, 300}) {
            for (const std::size_t mostForExact : {0, 1000}) {
                const Points points{4, std::vector(size, zero.data())};
                const NeighbourGraph graph = neighbourGraph(points, 20, {}, mostForExact);
                QCOMPARE(graph.edges.size(), size * std::min<std::size_t>(20, size - 1));
                QVERIFY(std::ranges::all_of(layOutMap(points, graph),
                                            [](MapPoint place) { return std::isfinite(place.x + place.y); }));
            }
        }
    }

    void aLoneStrangerAndASmallClusterAreIsolated() {
        test::Clusters data(2000, 32, 4, 2);
        const test::Clusters lone(3, 32, 3, 3);
        const test::Clusters huddle(25, 32, 1, 4);
        std::ranges::copy(lone.points.rows, std::back_inserter(data.points.rows));
        std::ranges::copy(huddle.points.rows, std::back_inserter(data.points.rows));
        const std::vector<float> isolation =
            isolationOf(data.points, neighbourGraph(data.points, 20), std::vector(2028, true));
        const auto isIsolated = [](float value) { return value > isolatedAbove; };
        QCOMPARE(std::ranges::count_if(std::span(isolation).subspan(2000), isIsolated), 28);
        QVERIFY(std::ranges::count_if(std::span(isolation).first(2000), isIsolated) < 160);
    }

    void theMapKeepsClustersApartAndNeighboursNear() {
        constexpr std::size_t size = 900;
        const test::Clusters data(size, 48, 9, 5);
        const NeighbourGraph graph = neighbourGraph(data.points, 20);
        const std::vector<MapPoint> map = layOutMap(data.points, graph);
        Points places{.dimensions = 2, .areDirections = false};
        for (const MapPoint& place : map) {
            places.rows.push_back(&place.x);
        }
        const NeighbourGraph onMap = neighbourGraph(places, 5);
        std::size_t stillNear = 0;
        for (std::size_t point = 0; point < size; ++point) {
            for (const Neighbour& neighbour : onMap.of(point)) {
                QCOMPARE(neighbour.point % 9, point % 9);
                stillNear += std::ranges::count(graph.of(point), neighbour.point, &Neighbour::point);
            }
        }
        // Any five of its cluster would get a fifth.
        QVERIFY2(stillNear > 5 * size * 0.6, qPrintable(QString::number(stillNear)));
        QCOMPARE(layOutMap(data.points, graph).back().x, map.back().x);
    }
};

OODSCOPE_TEST(NeighboursTest)

#include "neighbours_test.moc"
