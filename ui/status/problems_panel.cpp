#include "ui/status/problems_panel.h"

#include "ui/common/cell_model.h"
#include "ui/common/long_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/readings.h"

#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLineEdit>

namespace oodscope {
namespace {

using Row = ProblemsPanel::Row;

/// In the order of the list.
enum class Outcomes : std::uint8_t { Both, Failed, Skipped };

QStringList cellsOf(const Row& row) {
    return {row.failed ? "failed" : "skipped", shown(row.set->name), shown(row.problem->path),
            shown(row.problem->reason)};
}

std::vector<Row> rowsIn(const Snapshot& snapshot, Outcomes outcomes, const QString& wanted) {
    std::vector<Row> rows;
    for (const bool failed : {true, false}) {
        if (outcomes == (failed ? Outcomes::Skipped : Outcomes::Failed)) {
            continue;
        }
        for (const SetView& set : snapshot.sets) {
            for (const Problem& problem : failed ? *set.failures : set.images->skipped) {
                const Row row{&set, &problem, failed};
                if (wanted.isEmpty() || cellsOf(row).join('\n').contains(wanted, Qt::CaseInsensitive)) {
                    rows.push_back(row);
                }
            }
        }
    }
    return rows;
}

/// Pasted into a spreadsheet, each name stays one cell, and text.
QString lineOf(QStringList cells) {
    for (QString& cell : cells) {
        std::ranges::replace_if(cell, [](QChar letter) { return letter < QChar(' '); }, QChar(' '));
        cell.prepend(!cell.isEmpty() && QString("=+-@'\"").contains(cell.front()) ? "'" : "");
    }
    return cells.join('\t') + '\n';
}

} // namespace

ProblemsPanel::ProblemsPanel(SharedState& state, QAction* toggle)
    : state_(state), search_(new QLineEdit), outcome_(new QComboBox), count_(makeLabel(Look::Muted)),
      model_(new CellModel({"Outcome", "Set", "File", "Reason"}, 4, this)),
      listing_([this](Listing listing) { present(std::move(listing)); }),
      copying_([](const QString& text) { QGuiApplication::clipboard()->setText(text); }) {
    setLook(this, Look::Card);
    introduce(this, "problemsPanel", "Problems", {});
    introduce(
        count_, "problemsCount", "Files listed",
        "A failed file could not be read or scored, and a skipped one is no image. Neither counts towards "
        "any figure.");
    introduce(search_, "problemsSearch", "Filter the problems", "Lists only the rows that hold this text.");
    search_->setPlaceholderText("Filter by set, file or reason");
    search_->setFixedWidth(16 * fontMetrics().height());
    introduce(outcome_, "problemsOutcome", "Outcome to list", {});
    outcome_->addItems({"Failed and skipped", "Failed", "Skipped"});
    QToolButton* copyAll =
        makeButton(Look::Plain, "Copy", "Copy the listed rows, for a spreadsheet or a note.");
    copyAll->setObjectName("copyProblems");
    QToolButton* close = makeIconButton("close", "Close the Problems panel");

    auto* table = new LongTable;
    introduce(table, "problems", "Failed and skipped files", {});
    table->setModel(model_);
    for (int column = 0; const int width : {90, 160, 380}) {
        table->setColumnWidth(column++, width);
    }
    QAction* copyRow = table->addAction("Copy the row", QKeySequence::Copy, table, [this, table] {
        if (table->currentIndex().isValid()) {
            QGuiApplication::clipboard()->setText(lineOf(model_->rowMaker()(table->currentIndex().row())));
        }
    });
    copyRow->setShortcutContext(Qt::WidgetShortcut);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);

    QVBoxLayout* layout = makeColumn({table});
    layout->insertLayout(
        0, makeRow({makeLabel(Look::Heading, "Problems"), count_, nullptr, search_, outcome_, copyAll, close},
                   10));
    layout->setContentsMargins(12, 6, 6, 6);
    setLayout(layout);
    hide();

    connect(search_, &QLineEdit::textChanged, this, &ProblemsPanel::refresh);
    connect(outcome_, &QComboBox::currentIndexChanged, this, &ProblemsPanel::refresh);
    connect(&state, &SharedState::resultsChanged, this, &ProblemsPanel::refresh);
    connect(copyAll, &QToolButton::clicked, this, &ProblemsPanel::copy);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(toggle, &QAction::enabledChanged, this, [this](bool any) { setVisible(any && isVisible()); });
    connect(&state, &SharedState::problemsWanted, this, [this, toggle] {
        if (!isVisible()) {
            toggle->trigger();
        }
    });
    connect(toggle, &QAction::triggered, this, [this] {
        setVisible(!isVisible());
        if (isVisible()) {
            search_->setFocus();
            refresh();
        }
    });
}

void ProblemsPanel::refresh() {
    if (isVisible()) {
        listing_.refresh([snapshot = state_.snapshot(),
                          outcomes = static_cast<Outcomes>(outcome_->currentIndex()),
                          wanted = search_->text().trimmed()] {
            return Listing{snapshot, rowsIn(*snapshot, outcomes, wanted)};
        });
    }
}

void ProblemsPanel::present(Listing listing) {
    const SetCounts counts = totalCounts(*listing.snapshot);
    const std::size_t all = counts.failed + counts.skipped;
    const std::size_t listed = listing.rows.size();
    count_->setText((listed < all ? countText(listed) + " of " : QString()) + countText(all, "file"));
    model_->setRows(listed, [kept = std::make_shared<const Listing>(std::move(listing))](std::size_t row) {
        return cellsOf(kept->rows[row]);
    });
}

void ProblemsPanel::copy() {
    copying_.refresh([headings = model_->headings(), count = model_->rowCount(), rowAt = model_->rowMaker()] {
        QString text = lineOf(headings);
        for (int row = 0; row < count; ++row) {
            text += lineOf(rowAt(row));
        }
        return text;
    });
}

} // namespace oodscope
