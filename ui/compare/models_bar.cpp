#include "ui/compare/models_bar.h"

#include "core/box_inputs.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"

#include <QMenu>

namespace oodscope {
namespace {

QString progressText(const Progress& progress) {
    switch (progress.activity) {
    case Activity::LoadingModel:
    case Activity::Scanning:
        return "Loading…";
    case Activity::Scoring:
        return QString("Scoring %1 of %2").arg(countText(progress.done), countText(progress.total, "image"));
    case Activity::Analysing:
        return "Working out scores, " + percentText(progress.analysed, 0);
    default:
        return {};
    }
}

/// What would make its figures mislead, or keeps it from having any.
QString problemText(const Snapshot& first, const Snapshot& second) {
    QStringList problems;
    if (!second.refusals.empty()) {
        problems << shown(second.refusals.back().message);
    }
    if (second.model && second.model->preprocessingOrigin == PreprocessingOrigin::Guessed) {
        problems << "B’s preprocessing is guessed: " + shown(describe(second.model->preprocessing)) + ".";
    }
    if (first.model && second.model && first.model->layout.classes != second.model->layout.classes) {
        problems << QString("A has %1 classes and B has %2, so the same images may not be outliers to both.")
                        .arg(countText(first.model->layout.classes), countText(second.model->layout.classes));
    }
    return problems.join('\n');
}

} // namespace

ModelsBar::ModelsBar(CompareState& state)
    : state_(state),
      open_(makeButton(Look::Link, "Add a second model…", "Score the same sets with a second model.")),
      twin_(makeButton(Look::Link, {},
                       "The demo’s other model has the same network and training, and another head.")),
      names_(new ElidedLabel(Look::Plain, Qt::ElideMiddle)), progress_(makeLabel(Look::Caption)),
      close_(makeIconButton("close", "Close the second model")), problem_(makeParagraph(Look::Caution)) {
    open_->setObjectName("openSecond");
    twin_->setObjectName("openTwin");
    names_->setObjectName("modelNames");
    close_->setObjectName("closeSecond");
    problem_->setObjectName("secondProblem");

    const PathChosen open = [&state](const auto& path) { state.second().open(path); };
    auto* menu = new QMenu(this);
    menu->addAction("From a &file…", this,
                    [this, open] {
                        askForFile(
                            this, "Open a second model",
                            "Models (*.safetensors *.pt *.pth *.th *.bin *.ckpt *.tar *.ts *.onnx *.json)",
                            open);
                    })
        ->setObjectName("openSecondFile");
    menu->addAction("From a f&older…", this, [this, open] {
        askForFolder(this, "Open a folder with a model’s configuration and weights", open);
    });
    connect(open_, &QToolButton::clicked, this,
            [this, menu] { menu->popup(open_->mapToGlobal(open_->rect().bottomLeft())); });
    connect(twin_, &QToolButton::clicked, this,
            [&state] { state.second().openDemo(*demoTwinOf(*state.shared().snapshot()->model)); });
    connect(close_, &QToolButton::clicked, &state.second(), &SecondModel::close);

    QVBoxLayout* layout = makeColumn({problem_}, 2);
    layout->insertLayout(0, makeRow({open_, twin_, names_, close_, nullptr, progress_}, 8));
    setLayout(layout);
    connect(&state, &CompareState::changed, this, &ModelsBar::refresh);
    connect(&state.second(), &SecondModel::progressChanged, this, &ModelsBar::refresh);
    refresh();
}

void ModelsBar::refresh() {
    const Snapshot& first = *state_.shared().snapshot();
    const SnapshotPtr second = state_.second().snapshot();
    const auto twin = first.model ? demoTwinOf(*first.model) : std::nullopt;
    const auto nameIn = [](const Snapshot& snapshot) {
        return snapshot.model   ? shown(snapshot.model->name)
               : snapshot.boxes ? shown(snapshot.boxes->name)
                                : "none";
    };
    open_->setVisible(!second);
    twin_->setVisible(!second && twin);
    twin_->setText(twin == DemoModel::Plain ? "Its plain twin" : "Its DeConf twin");
    close_->setVisible(second != nullptr);
    showText(names_, second ? QString("A: %1    B: %2").arg(nameIn(first), nameIn(*second)) : QString());
    showText(progress_, second ? progressText(second->progress) : QString());
    showText(problem_, second ? problemText(first, *second) : QString());
}

} // namespace oodscope
