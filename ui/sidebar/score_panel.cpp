#include "ui/sidebar/score_panel.h"

#include "ui/common/parameter_box.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QComboBox>
#include <QFormLayout>

namespace oodscope {

ScorePanel::ScorePanel(SharedState& state)
    : Card("scorePanel", {}), state_(state), title_(new ElidedLabel(Look::Heading)),
      reset_(makeButton(Look::Link, "Reset", "Put this score’s parameters back to their defaults.")),
      form_(new QFormLayout), base_(new Steady<QComboBox>), note_(makeParagraph(Look::Caption)) {
    setAccessibleName("Parameters of the score");
    reset_->setObjectName("resetScore");
    note_->setObjectName("scoreNote");
    titleRow()->addWidget(title_, 1);
    titleRow()->addWidget(reset_);
    connect(reset_, &QToolButton::clicked, this, [this] { choose(afterReset()); });

    introduce(base_, "rtlBase", "Base score", "The score that the features are fitted to.");
    for (const ScoreInfo& score : state.snapshot()->scores) {
        if (score.kind == ScoreKind::Direct) {
            base_->addItem(shown(score.title), shown(score.id));
        }
    }
    connect(base_, &QComboBox::activated, this, [this] {
        ScoreSettings edited = settings();
        edited.rtlBase = base_->currentData().toString().toStdString();
        choose(edited);
    });
    form_->setSpacing(4);
    form_->addRow(makeLabel(Look::Plain, "Base"), base_);
    for (std::size_t index = 0; const ScoreParameter& parameter : scoreParameters) {
        QDoubleSpinBox* editor = editors_.at(index++) = new ParameterBox(parameter);
        form_->addRow(makeLabel(Look::Plain, shown(parameter.title)), editor);
        connect(editor, &QDoubleSpinBox::valueChanged, this, [this, &parameter](double value) {
            ScoreSettings edited = settings();
            edited.*parameter.value = value;
            choose(edited);
        });
    }

    QVBoxLayout* layout = makeColumn({note_}, 5);
    layout->insertLayout(0, form_);
    auto* content = new QWidget;
    content->setLayout(layout);
    setContent(content);
    setHint({});
    connect(&state, &SharedState::resultsChanged, this, &ScorePanel::refresh);
    connect(&state, &SharedState::progressChanged, this, &ScorePanel::sendWhenFree);
    refresh();
}

ScoreSettings ScorePanel::settings() const {
    return wanted_.value_or(state_.snapshot()->scoreSettings);
}

bool ScorePanel::isRead(const ScoreParameter& parameter) const {
    const Snapshot& snapshot = *state_.snapshot();
    const ScoreInfo& chosen = snapshot.scores[snapshot.chosenScore];
    const std::string base = chosen.kind == ScoreKind::Pooled ? settings().rtlBase : chosen.id;
    return std::ranges::any_of(snapshot.scores, [&](const ScoreInfo& score) {
        return (score.id == chosen.id || score.id == base) &&
               std::ranges::count(score.parameters, parameter.key) > 0;
    });
}

ScoreSettings ScorePanel::afterReset() const {
    const Snapshot& snapshot = *state_.snapshot();
    const ScoreSettings defaults;
    ScoreSettings reset = settings();
    for (const ScoreParameter& parameter : scoreParameters) {
        if (isRead(parameter)) {
            reset.*parameter.value = defaults.*parameter.value;
        }
    }
    if (snapshot.scores[snapshot.chosenScore].kind == ScoreKind::Pooled) {
        reset.rtlBase = defaults.rtlBase;
    }
    return reset;
}

void ScorePanel::choose(const ScoreSettings& settings) {
    wanted_ = settings;
    sendWhenFree();
    refresh();
}

void ScorePanel::sendWhenFree() {
    const SnapshotPtr& now = state_.snapshot();
    const bool refused = sentIn_ && now->refusals.size() > sentIn_->refusals.size();
    if (!wanted_ || (sentIn_ && !refused && now->scoreSettings == sentIn_->scoreSettings)) {
        return;
    }
    if (refused || wanted_ == now->scoreSettings) {
        sentIn_.reset();
        wanted_.reset();
        refresh();
    } else {
        sentIn_ = now;
        state_.session().chooseScoreSettings(*wanted_);
    }
}

void ScorePanel::refresh() {
    const Snapshot& snapshot = *state_.snapshot();
    const ScoreInfo& score = snapshot.scores[snapshot.chosenScore];
    const ScoreSettings current = settings();
    title_->setText("Score: " + shown(score.title));
    title_->setToolTip(plainToolTip(shown(score.summary)));
    reset_->setVisible(current != afterReset());
    form_->setRowVisible(base_, score.kind == ScoreKind::Pooled);
    base_->setCurrentIndex(base_->findData(shown(current.rtlBase)));
    for (std::size_t index = 0; const ScoreParameter& parameter : scoreParameters) {
        QDoubleSpinBox* editor = editors_.at(index++);
        form_->setRowVisible(editor, isRead(parameter));
        // Setting the same value again would wipe out what is being typed.
        if (editor->value() != current.*parameter.value) {
            const QSignalBlocker blocker(editor);
            editor->setValue(current.*parameter.value);
        }
    }
    const std::string& note = snapshot.model && !score.unavailable.empty() ? score.unavailable
                              : score.note.empty()                         ? score.summary
                                                                           : score.note;
    note_->setText(shown(note));
}

} // namespace oodscope
