#include "ui/status/rule_bar.h"

#include "pipeline/threshold_file.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/readings.h"

namespace oodscope {
namespace {

QString ruleText(const DecisionRule& rule) {
    QString text = "The threshold file " + shown(rule.name) + " is in force, and sets the score and the cut.";
    if (rule.idKept) {
        text += QString(" It rejected %1 of %2.")
                    .arg(percentText(1 - *rule.idKept), countText(rule.idImages, "held-out ID image"));
    }
    return text;
}

QString alarmText(const SharedState& state, const DecisionRule& rule) {
    constexpr qsizetype mostNamed = 4;
    QStringList sets;
    for (const SetView& set : state.snapshot()->sets) {
        // Known outliers are meant to be rejected.
        const bool shouldPass = set.role == Role::Id || set.role == Role::Audit;
        const SetVerdicts* verdicts = state.verdictsOf(set.id);
        if (shouldPass && verdicts != nullptr && verdicts->scored > 0 &&
            isRejectedFarMoreThanId(rule, verdicts->flagged, verdicts->scored)) {
            sets << shown(set.name) + " (" + percentText(flaggedShare(*verdicts)) + ")";
        }
    }
    if (sets.size() > mostNamed) {
        sets = sets.first(mostNamed) << "and " + countText(sets.size() - mostNamed) + " more";
    }
    return sets.isEmpty() ? QString()
                          : "Rejected far more often than ID was: " + sets.join(", ") +
                                ". Expect many outliers there, or a change in how the images are made.";
}

} // namespace

RuleBar::RuleBar(SharedState& state) {
    introduce(this, "ruleBar", "Threshold file", {});
    QLabel* text = makeParagraph();
    text->setObjectName("ruleText");
    QLabel* alarm = makeParagraph(Look::Heading);
    alarm->setObjectName("ruleAlarm");
    QToolButton* leave = makeButton(Look::Plain, "Leave the file",
                                    "Go back to a threshold that is worked out from the open id sets.");
    leave->setObjectName("leaveRule");
    connect(leave, &QToolButton::clicked, this, [&state] { state.session().applyRule(nullptr); });

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 5, 6, 5);
    layout->addLayout(makeColumn({text, alarm}, 2), 1);
    layout->addWidget(leave);
    hide();

    connect(&state, &SharedState::verdictsChanged, this, [this, text, alarm, &state] {
        const auto& rule = state.snapshot()->rule;
        if (rule) {
            text->setText(ruleText(*rule));
            showText(alarm, alarmText(state, *rule));
            setLook(this, alarm->text().isEmpty() ? Look::Card : Look::Banner);
        }
        setVisible(rule != nullptr);
    });
}

} // namespace oodscope
