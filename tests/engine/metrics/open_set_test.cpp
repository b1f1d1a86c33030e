#include "metrics/open_set.h"
#include "tests/engine/metrics/fixture_cases.h"

using namespace oodscope;
using test::numbersIn;

class OpenSetTest : public QObject {
    Q_OBJECT

private slots:
    void matchesScikitLearnAndAPairCount_data() { test::addCases("training/open_set.json"); }

    void matchesScikitLearnAndAPairCount() {
        QFETCH(const QJsonObject, expected);
        const std::vector<double> labels = numbersIn(expected["labels"]);
        const std::vector<double> predicted = numbersIn(expected["predicted"]);
        const std::vector<double> id = numbersIn(expected["id"]);
        std::vector<ClassPair> pairs(labels.size());
        std::vector<double> right;
        for (std::size_t image = 0; image < labels.size(); ++image) {
            pairs[image] = {static_cast<std::int32_t>(labels[image]),
                            static_cast<std::int32_t>(predicted[image])};
            if (labels[image] == predicted[image]) {
                right.push_back(id[image]);
            }
        }
        VERIFY_NEAR(macroF1(pairs, expected["classes"].toInt()), expected["macro_f1"].toDouble(), 1e-12);

        std::vector<double> outliers = numbersIn(expected["outliers"]);
        std::ranges::sort(right);
        std::ranges::sort(outliers);
        const auto [area, curve] = measureOscr(right, id.size(), outliers);
        VERIFY_NEAR(area, expected["oscr"].toDouble(), 1e-12);
        double underCurve = 0;
        for (std::size_t point = 1; point < curve.size(); ++point) {
            underCurve += (curve[point].outliersAccepted - curve[point - 1].outliersAccepted) *
                          (curve[point].idKept + curve[point - 1].idKept) / 2;
        }
        VERIFY_NEAR(underCurve, area, 1e-12);
    }

    /// The usual six known and four unknown classes are published as 22.54 % open.
    void opennessIsThePublishedOne() { VERIFY_NEAR(opennessOf(6, 4), 0.2254, 5e-5); }
};
OODSCOPE_TEST(OpenSetTest)

#include "open_set_test.moc"
