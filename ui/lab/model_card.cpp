#include "ui/lab/model_card.h"

#include "pipeline/demo_models.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/lab/class_bars.h"
#include "ui/lab/lab_wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QMenu>

namespace oodscope {

ModelCard::ModelCard(LabState& lab, std::size_t model)
    : Card(model == 0 ? "labModelA" : "labModelB", {}), lab_(lab), model_(model),
      name_(new ElidedLabel(Look::Heading, Qt::ElideMiddle)), answer_(new ElidedLabel(Look::Figure)),
      confidence_(makeLabel(Look::Figure)), verdict_(makeLabel()), bars_(new ClassBars(model)) {
    setAccessibleName(model == 0 ? "Model" : "Second model");
    answer_->setObjectName("answer");
    verdict_->setObjectName("labVerdict");
    introduce(confidence_, "confidence", "Confidence",
              "The probability that the model gives its likeliest class.");
    if (model == 0) {
        button_ = makeSecondModelButton();
    } else {
        QToolButton* close = makeIconButton("close", "Close the second model");
        close->setObjectName("labCloseSecond");
        connect(close, &QToolButton::clicked, &lab.models().second(), &SecondModel::close);
        button_ = close;
    }
    titleRow()->addWidget(name_, 1);
    titleRow()->addWidget(button_);
    titleRow()->addWidget(verdict_);

    auto* facts = new QGridLayout;
    facts->setVerticalSpacing(0);
    facts->setHorizontalSpacing(8);
    int column = 0;
    for (const auto& [fact, key] :
         {std::pair{&score_, "score"}, {&quotient_, "quotient"}, {&entropy_, "entropy"}}) {
        *fact = {new ElidedLabel(Look::Caption), makeLabel()};
        fact->value->setObjectName(QString("fact:") + key);
        facts->addWidget(fact->name, 0, column);
        facts->addWidget(fact->value, 1, column++);
    }
    doubt_ = {makeLabel(Look::Heading), makeLabel(Look::Heading)};
    doubt_.value->setObjectName("fact:doubt");
    QHBoxLayout* headline = makeRow({answer_, confidence_}, 12);
    headline->setStretch(0, 1);
    QVBoxLayout* layout = makeColumn({bars_}, 4);
    layout->insertLayout(0, headline);
    layout->insertLayout(1, makeRow({doubt_.name, nullptr, doubt_.value}));
    layout->addLayout(facts);
    auto* content = new QWidget;
    content->setLayout(layout);
    setContent(content);
    connect(&lab, &LabState::readingsChanged, this, &ModelCard::refresh);
}

QWidget* ModelCard::makeSecondModelButton() {
    QToolButton* button =
        makeButton(Look::Link, "Add a second model…", "Put the same image before another model.");
    button->setObjectName("labAddSecond");
    SecondModel* second = &lab_.models().second();
    const PathChosen open = [second](const auto& path) { second->open(path); };
    auto* menu = new QMenu(this);
    for (const DemoModelInfo& demo : demoModels) {
        QAction* action = menu->addAction("The demo’s " + shown(demo.title), this,
                                          [second, &demo] { second->openDemo(demo.model); });
        action->setObjectName("labSecond:" + shown(demo.key));
        connect(menu, &QMenu::aboutToShow, action, [this, action, &demo] {
            const auto first = demoModelOf(lab_.shared().snapshot()->model);
            action->setVisible(first && first != demo.model);
        });
    }
    menu->addSeparator();
    menu->addAction("From a &file…", this, [this, open] {
        askForFile(this, "Open a second model",
                   "Models (*.safetensors *.onnx *.pt *.pth *.th *.bin *.ckpt *.tar *.ts)", open);
    });
    menu->addAction("From a f&older…", this, [this, open] {
        askForFolder(this, "Open a folder with a model’s configuration and weights", open);
    });
    connect(button, &QToolButton::clicked, this,
            [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

void ModelCard::refresh() {
    const SecondModel& second = lab_.models().second();
    const SnapshotPtr& present = model_ == 0 ? lab_.shared().snapshot() : second.snapshot();
    button_->setVisible(model_ > 0 || !second.isOpen());
    if (!present) {
        return;
    }
    const LabRunner::Answer& answer = lab_.runner().answer();
    const LabReading* reading = lab_.reading(model_);
    const bool isOwn = reading != nullptr && sameModel(*answer.question.models[model_], *present);
    const bool isGuessed =
        model_ > 0 && present->model && present->model->preprocessingOrigin == PreprocessingOrigin::Guessed;
    name_->setText(!present->model
                       ? "Second model"
                       : shown(present->model->name) + (isGuessed ? " (preprocessing guessed)" : ""));
    setHint(isOwn ? QString() : hintFor(*present));
    verdict_->setVisible(isOwn);
    if (isOwn) {
        showReading(*answer.question.models[model_], *reading);
        showFacts(*answer.question.models[model_], *reading);
    }
}

QString ModelCard::hintFor(const Snapshot& snapshot) const {
    if (!snapshot.model) {
        return snapshot.refusals.empty() ? "Loading…" : shown(snapshot.refusals.back().message);
    }
    for (const std::string& reason : {whyNoOwnClassifier(snapshot), lab_.runner().answer().failure}) {
        if (!reason.empty()) {
            return shown(reason);
        }
    }
    return "Reading…";
}

void ModelCard::showReading(const Snapshot& snapshot, const LabReading& reading) {
    answer_->setText(answerText(snapshot, reading));
    // The confidence is in the best known class, and would be misread beside "unknown".
    const double temperature = snapshot.temperature.value;
    confidence_->setText(reading.answersUnknown
                             ? QString()
                             : chanceText(reading.top().probability) +
                                   (temperature == 1 ? "" : " at T = " + fixedText(temperature, 2)));
    std::vector<ClassBars::Bar> bars;
    bars.reserve(reading.evidence.topClasses.size());
    for (const ClassEvidence& evidence : reading.evidence.topClasses) {
        bars.push_back({classText(snapshot, evidence.classIndex), evidence.probability});
    }
    bars_->setBars(std::move(bars));

    const Verdict verdict = lab_.verdictOf(model_, snapshot, reading);
    const ScoreInfo& score = snapshot.scores[snapshot.activeScore];
    const auto threshold = lab_.models().thresholdOf(model_, snapshot);
    verdict_->setText(verdict == Verdict::None ? "no verdict" : verdictText(verdict));
    setLook(verdict_,
            std::array{Look::Muted, Look::Accepted, Look::Flagged}.at(static_cast<std::size_t>(verdict)));
    verdict_->setToolTip(plainToolTip(
        !reading.score ? shown(score.title) + " has no value outside its pool. Choose another score."
        : threshold ? shown(score.title) + " is accepted from " + scoreText(score, *threshold) + " up."
                    : hintForThreshold(
                          model_ == 0 ? *lab_.shared().snapshot() : *lab_.models().second().snapshot(), {})));
}

void ModelCard::showFacts(const Snapshot& snapshot, const LabReading& reading) {
    const ScoreInfo& score = snapshot.scores[snapshot.activeScore];
    // The bars follow the temperature, and these two do not.
    const QString untempered = snapshot.temperature.value == 1 ? "" : " at T = 1";
    score_.display(shown(score.title) + untempered,
                   reading.score ? scoreText(score, *reading.score) : QString(),
                   shown(score.summary + " Higher is more familiar. " + score.note));
    const std::optional<double> h = reading.top().h;
    quotient_.display(factorName(snapshot, "h ÷ g"),
                      h ? numberText(*h) + " ÷ " + numberText(*reading.evidence.g) : QString(),
                      "The top logit as a quotient: h is how well the image matches its class, and g acts as "
                      "a temperature.");
    entropy_.display("Entropy" + untempered, numberText(reading.entropy),
                     "How spread out the probabilities are, in nats: 0 when the model is certain.");
    fitFacts();
    if (reading.unknown) {
        doubt_.display(
            reading.answersUnknown ? "“Unknown” (bars: if not)" : "Chance of “unknown”",
            chanceText(*reading.unknown),
            "The probability of “unknown”, as one more class beside the others. The bars are the classes’ "
            "probabilities, given that the image is known.");
    } else {
        doubt_.display("Uncertainty", reading.uncertainty ? chanceText(*reading.uncertainty) : QString(),
                       "The share of belief that the model’s evidence gives to no class.");
    }
}

void ModelCard::fitFacts() {
    int wanted = layout()->contentsMargins().left() + layout()->contentsMargins().right();
    for (const Fact* fact : {&score_, &quotient_, &entropy_}) {
        wanted += std::max(fact->name->sizeHint().width(), fact->value->sizeHint().width()) + 8;
    }
    entropy_.name->setVisible(wanted <= width());
    entropy_.value->setVisible(wanted <= width());
}

void ModelCard::Fact::display(const QString& title, const QString& text, const QString& explanation) const {
    name->setText(title);
    value->setText(text);
    value->setAccessibleName(title + ' ' + text);
    for (QLabel* label : {name, value}) {
        label->setToolTip(plainToolTip(explanation));
        label->setVisible(!text.isEmpty());
    }
}

} // namespace oodscope
