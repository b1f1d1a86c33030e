#include "ui/status/problems_dialog.h"

#include "ui/common/long_table.h"
#include "ui/common/widgets.h"
#include "ui/status/problem_model.h"

#include <QDialogButtonBox>
#include <QHeaderView>

namespace oodscope {

ProblemsDialog::ProblemsDialog(SharedState& state, QWidget* parent) : QDialog(parent) {
    setWindowTitle("Failed and skipped files");
    resize(820, 400);

    auto* problems = new ProblemModel(this);
    const auto follow = [problems, &state] { problems->setSnapshot(state.snapshot()); };
    connect(&state, &SharedState::resultsChanged, this, follow);
    follow();

    auto* table = new LongTable;
    introduce(table, "problems", windowTitle(), {});
    table->setModel(problems);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table->setColumnWidth(ProblemModel::Outcome, 80);
    table->setColumnWidth(ProblemModel::Set, 130);
    table->setColumnWidth(ProblemModel::Path, 240);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    QLabel* preface =
        makeParagraph(Look::Muted, "A failed file could not be read or scored. A skipped one is "
                                   "no image. Neither counts towards any figure.");
    setLayout(makeColumn({preface, table, buttons}, 10));
    layout()->setContentsMargins(16, 16, 16, 16);
}

} // namespace oodscope
