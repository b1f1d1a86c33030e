#include "ui/boxes/box_tables_card.h"

#include "core/few_images.h"
#include "ui/common/card.h"
#include "ui/common/cell_model.h"
#include "ui/common/long_table.h"
#include "ui/common/text_table.h"
#include "ui/common/view_buttons.h"
#include "ui/common/wording.h"
#include "ui/compare/compare_state.h"
#include "ui/compare/models_bar.h"

#include <QHeaderView>

namespace oodscope {
namespace {

const QString none = "–";

TextTable::Row rowOf(const BoxMethod& method, CalibratorKind chosen) {
    const auto range = [](const std::optional<Estimate>& estimate, double scale, int decimals) {
        return estimate && hasInterval(*estimate) ? fixedText(scale * estimate->low, decimals) + " to " +
                                                        fixedText(scale * estimate->high, decimals)
                                                  : none;
    };
    const std::optional<Estimate>& ap = method.averagePrecision;
    QString explanation;
    if (method.change) {
        explanation =
            QString("On the same boxes, D-ECE changes by %1%2. ")
                .arg(fixedText(method.change->value, 3),
                     hasInterval(*method.change) ? " (" + range(method.change, 1, 3) + ")" : QString());
    }
    if (ap && hasInterval(*ap)) {
        explanation += QString("AP is within %1 %. ").arg(range(ap, 100, 1));
    }
    explanation +=
        QString("Cutting at this confidence would keep %1 boxes%2.")
            .arg(countText(method.ownBoxes),
                 method.ownDEce ? ", with a D-ECE of " + fixedText(*method.ownDEce, 3) : QString());
    return {{shown(method.title), countText(method.boxes),
             method.dEce ? fixedText(method.dEce->value, 3) : none, range(method.dEce, 1, 3),
             method.dEce ? fixedText(method.noiseFloor, 3) : none, ap ? percentText(ap->value) : none},
            explanation,
            method.id == (chosen == CalibratorKind::None ? "baseline" : nameOf(chosen))};
}

QWidget* makeMethods(BoxState& state, CompareState& compare) {
    auto* table = new TextTable(TextTable::Kind::Columns);
    QLabel* notes = makeParagraph(Look::Caption);
    table->setObjectName("boxMethods");
    notes->setObjectName("boxMethodNotes");
    QObject::connect(&state, &BoxState::compared, table, [=, &state, &compare] {
        std::vector<TextTable::Row> rows{{{"Method", "Boxes", "D-ECE", "95 % interval", "Floor", "AP"},
                                          "All are measured on the boxes that the first row keeps. The floor "
                                          "is the D-ECE that a calibrated detector would show by chance."}};
        const BoxComparison* comparison = state.comparison().get();
        for (std::size_t index = 0; comparison != nullptr && index < comparison->methods.size(); ++index) {
            rows.push_back(rowOf(comparison->methods[index], state.settings().calibrator));
            // As in the bar of models below.
            if (const auto& boxes = state.shared().snapshot()->boxes;
                index == 0 && boxes && compare.modelCount() > 1) {
                rows.back().cells.front() = "A: " + shown(boxes->name);
            }
        }
        table->setRows(std::move(rows));
        notes->setText(comparison != nullptr ? shownLines(comparison->notes) : "Measuring…");
    });
    auto* models = new ModelsBar(compare);
    // The Compare view has one too.
    for (QObject* part : models->findChildren<QObject*>()) {
        part->setObjectName(part->objectName().isEmpty() ? QString() : part->objectName() + "OfBoxes");
    }
    return makeScrolling(makeColumn({table, models, notes, nullptr}, 4));
}

QWidget* makeClasses(BoxState& state) {
    auto* table = new LongTable;
    auto* model = new CellModel({"Class", "Kept", "Precision", "Recall", "D-ECE", "Floor", "AP"}, 1, table);
    introduce(table, "boxClasses", "Figures by class",
              "Choose a class to see its boxes. With few boxes, a D-ECE is mostly its noise floor.");
    table->setModel(model);
    table->setSelectionMode(QAbstractItemView::NoSelection); // Its rows change places.
    table->horizontalHeader()->setStretchLastSection(false);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    const auto fill = [model, &state] {
        const auto makeRow = [study = state.study(),
                              baseline = state.baseline().value_or(BoxMethod())](std::size_t row) {
            const ClassBoxFigures& own = study->classes[row];
            const std::optional<BoxReliability>& latest = own.latest();
            const auto share = [](std::optional<double> value) { return value ? percentText(*value) : none; };
            return QStringList{shown(study->inputs().classNames[own.classIndex]),
                               countText(own.counts.kept),
                               latest ? percentText(latest->precision) : none,
                               share(own.counts.recall()),
                               latest ? fixedText(latest->dEce, 3) : none,
                               latest ? fixedText(latest->noiseFloor, 3) : none,
                               share(baseline.precisionOf(own.classIndex))};
        };
        model->setRows(state.study() ? state.study()->classes.size() : 0, makeRow);
    };
    QObject::connect(&state, &BoxState::studied, table, fill);
    QObject::connect(&state, &BoxState::compared, table, fill);
    const auto choose = [&state](const QModelIndex& index) {
        state.setFilter({.outcome = state.filter().outcome,
                         .classIndex = state.study()->classes.at(index.row()).classIndex});
    };
    QObject::connect(table, &QTableView::clicked, &state, choose);
    QObject::connect(table, &QTableView::activated, &state, choose);
    return table;
}

} // namespace

QWidget* makeBoxTablesCard(BoxState& state, CompareState& compare) {
    auto* card = new Card("boxTablesCard", {});
    auto* views = new QStackedWidget;
    card->setAccessibleName("Calibration figures of the boxes");
    card->titleRow()->addWidget(
        offerView(views, makeMethods(state, compare), "Methods", "Compare the calibrators with Cal-DETR."));
    card->titleRow()->addWidget(
        offerView(views, makeClasses(state), "Classes", "Show the figures of each class."));
    card->titleRow()->addStretch();
    card->setContent(views);
    card->setHint({});
    return card;
}

} // namespace oodscope
