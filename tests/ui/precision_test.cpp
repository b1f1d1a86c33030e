#include "core/precision_trial.h"
#include "tests/ui/window_driver.h"

#include <QComboBox>
#include <QDialog>

namespace oodscope::test {

class PrecisionTest : public QObject {
    Q_OBJECT

    static void choose(WindowDriver& ui, NumberFormat format) {
        ui.trigger("modelSettings");
        auto* dialog = ui.find<QDialog>("modelSettings");
        ui.find<QComboBox>("precision", dialog)->setCurrentIndex(static_cast<int>(format));
        dialog->accept();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        ui.settle();
    }

    static QString shownPrecision(WindowDriver& ui) {
        return ui.tableRow("modelFacts", "Precision").value(0);
    }

private slots:
    void int8FollowsTheSetsAndNeverRestsOnOutliers() {
        WindowDriver ui;
        ui.drop({demoFiles().model});
        ui.drop({demoFiles().outliers}, Role::Audit);
        ui.settle();
        QCOMPARE(shownPrecision(ui), "fp32");
        choose(ui, NumberFormat::Int8);
        if (!ui.snapshot().refusals.empty()) {
            VERIFY_CONTAINS(QString::fromStdString(ui.snapshot().refusals.back().message), "VNNI");
            QSKIP("This processor has no VNNI");
        }
        const Precision first = ui.snapshot().model->precision;
        const Agreement& agreement = first.trial->agreement;
        QCOMPARE(shownPrecision(ui),
                 QString("int8, %1 of %2 agree").arg(*agreement.sameTopClass).arg(agreement.images));

        ui.state().session().setRole(ui.set(Role::Audit).id, Role::Ood);
        ui.settle();
        QCOMPARE(shownPrecision(ui), "fp32");

        ui.drop({demoFiles().id}, Role::Id);
        ui.settle();
        VERIFY_CONTAINS(shownPrecision(ui), "int8");
        QVERIFY(keyOf(ui.snapshot().model->precision) != keyOf(first));
        QVERIFY(ui.snapshot().model->notes.empty());
        QCOMPARE(ui.set(Role::Ood).counts.waiting, 0);

        // A number on one precision's scale means nothing on another's.
        ui.state().cutAt(*ui.state().threshold() + 0.125);
        const double cut = *ui.state().threshold();
        choose(ui, NumberFormat::Fp32);
        QCOMPARE(shownPrecision(ui), "fp32");
        QVERIFY(ui.state().threshold() != cut);
    }
};

OODSCOPE_TEST(PrecisionTest)

} // namespace oodscope::test

#include "precision_test.moc"
