#include "ui/lessons/lesson_panel.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/lessons/lesson_player.h"
#include "ui/theme/theme.h"

#include <QPushButton>
#include <QShortcut>

namespace oodscope {
namespace {

/// The lesson's own words stay text, whatever they hold.
QString markupOf(const LessonPlayer& player) {
    constexpr auto paragraph = "<p style='margin: 0 0 9px 0; line-height: 112%'>";
    QString markup = paragraph;
    for (const auto& part : player.step().text) {
        if (const auto* words = std::get_if<std::string>(&part)) {
            markup += shown(*words).toHtmlEscaped().replace(" %", "&nbsp;%").replace('\n', paragraph);
        } else {
            const QString value =
                player.textOf(std::get<Quantity>(part)).toHtmlEscaped().replace(' ', QChar::Nbsp);
            markup += "<b style='color: " + colours().accent.name() + "'>" + (value.isEmpty() ? "…" : value) +
                      "</b>";
        }
    }
    return markup;
}

} // namespace

LessonPanel::LessonPanel(LessonPlayer* player, const std::function<void()>& leave)
    : Card("lessonPanel", {}), player_(player), place_(makeLabel(Look::Muted)),
      title_(makeParagraph(Look::Heading)), text_(makeParagraph()),
      doubt_(makeParagraph(Look::Caution, "What the views show now is not what this step describes.")),
      back_(new QPushButton("Back")), next_(new QPushButton) {
    player->setParent(this);
    setAccessibleName("Lesson");
    QToolButton* close = makeIconButton("close", "Close the lesson");
    QToolButton* again =
        makeButton(Look::Link, "Set this step up again", "Put the views back as this step had them.");
    close->setObjectName("closeLesson");
    again->setObjectName("lessonAgain");
    title_->setObjectName("lessonStep");
    text_->setObjectName("lessonText");
    text_->setTextFormat(Qt::RichText);
    doubt_->setObjectName("lessonDoubt");
    introduce(back_, "lessonBack", "Back", "The step before (Page Up).");
    introduce(next_, "lessonNext", "Next", "The next step (Page Down).");
    titleRow()->addWidget(makeParagraph(Look::Muted, shown(player->lesson().title)), 1);
    titleRow()->addWidget(close, 0, Qt::AlignTop);

    QWidget* scrolling = makeScrolling(makeColumn({title_, text_, nullptr}, 8));
    scrolling->setAccessibleName("The step’s text");
    QVBoxLayout* layout = makeColumn({scrolling, doubt_});
    layout->addLayout(makeRow({again, nullptr}));
    layout->addLayout(makeRow({back_, nullptr, place_, nullptr, next_}));
    layout->setContentsMargins(0, 4, 0, 4);
    auto* content = new QWidget;
    content->setLayout(layout);
    setContent(content);
    setHint({});
    setFocusProxy(next_);

    const auto goBy = [player](int steps) {
        if (const std::size_t place = player->place() + steps; place < player->lesson().steps.size()) {
            player->goTo(place);
        }
    };
    connect(close, &QToolButton::clicked, this, leave);
    connect(again, &QToolButton::clicked, this, [goBy] { goBy(0); });
    connect(back_, &QPushButton::clicked, this, [goBy] { goBy(-1); });
    connect(next_, &QPushButton::clicked, this,
            [=] { player->place() + 1 < player->lesson().steps.size() ? goBy(1) : leave(); });
    // These are the keys that a presenter's remote sends.
    new QShortcut(Qt::Key_PageUp, this, [goBy] { goBy(-1); });
    new QShortcut(Qt::Key_PageDown, this, [goBy] { goBy(1); });
    connect(player, &LessonPlayer::changed, this, &LessonPanel::refresh);
}

void LessonPanel::refresh() {
    const std::size_t steps = player_->lesson().steps.size();
    place_->setText(QString("%1 of %2").arg(player_->place() + 1).arg(steps));
    title_->setText(shown(player_->step().title));
    text_->setText(markupOf(*player_));
    const QStringList failed = player_->failedClaims();
    doubt_->setVisible(!failed.isEmpty());
    doubt_->setToolTip(plainToolTip("Not true at present:\n" + failed.join('\n')));
    back_->setEnabled(player_->place() > 0);
    next_->setText(player_->place() + 1 < steps ? "Next" : "Finish");
    next_->setAccessibleName(next_->text());
}

} // namespace oodscope
