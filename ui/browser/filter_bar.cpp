#include "ui/browser/filter_bar.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/audit_state.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>

namespace oodscope {
namespace {

QComboBox* makeChooser(const QString& objectName, const QString& name, const QString& explanation) {
    auto* chooser = new QComboBox;
    introduce(chooser, objectName, name, explanation);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser->setMinimumContentsLength(8);
    return chooser;
}

/// An unchanged list is left alone, so that an open popup survives a running job.
void offer(QComboBox* chooser, const QStringList& entries, int current) {
    if (chooser->property("entries").toStringList() != entries) {
        chooser->setProperty("entries", entries);
        chooser->clear();
        chooser->addItems(entries);
    }
    chooser->setCurrentIndex(current);
}

} // namespace

FilterBar::FilterBar(SharedState& state, QAction* toggle)
    : state_(state), set_(makeChooser("filterSet", "Set", "Show only the images of one set.")),
      class_(makeChooser("filterClass", "Class",
                         "Show only images with this label; or, without a label, with this prediction.")),
      finding_(makeChooser("filterFinding", "Finding",
                           "Show only images with this finding. It starts the checks.")),
      name_(new QLineEdit) {
    introduce(name_, "filterName", "Name",
              "Show only images whose path holds this text, in any letter case.");
    name_->setPlaceholderText("Part of a name");
    name_->setClearButtonEnabled(true);
    QHBoxLayout* row = makeRow({set_, class_, finding_, name_});
    for (int place = 0; place < row->count(); ++place) {
        row->setStretch(place, 1);
    }
    setLayout(row);
    hide();

    connect(set_, &QComboBox::activated, this, [this](int index) {
        state_.showSet(index == 0 ? std::nullopt : std::optional(state_.snapshot()->sets.at(index - 1).id));
    });
    connect(class_, &QComboBox::activated, this, [this](int index) {
        edit([index](ImageFilter& filter) {
            filter.classIndex = index == 0 ? std::nullopt : std::optional(index - 1);
        });
    });
    connect(finding_, &QComboBox::activated, this, [this](int index) {
        state_.audit().show(index == 0 ? std::nullopt : std::optional(static_cast<Finding>(index - 1)));
    });
    connect(name_, &QLineEdit::textEdited, this, [this](const QString& text) {
        edit([&](ImageFilter& filter) { filter.name = text.toStdString(); });
    });
    connect(toggle, &QAction::toggled, this, [this](bool isOn) {
        setVisible(isOn);
        if (isOn) {
            refresh();
            name_->setFocus();
        } else {
            edit([](ImageFilter& filter) {
                filter.classIndex.reset();
                filter.name.clear();
            });
        }
    });
    connect(&state, &SharedState::filterChanged, this, &FilterBar::refresh);
    connect(&state, &SharedState::resultsChanged, this, &FilterBar::refresh);
    connect(&state.audit(), &AuditState::changed, this, &FilterBar::refresh);
}

void FilterBar::edit(const std::function<void(ImageFilter&)>& change) {
    ImageFilter filter = state_.filter();
    change(filter);
    state_.setFilter(filter);
}

void FilterBar::refresh() {
    if (isHidden()) {
        return;
    }
    const Snapshot& snapshot = *state_.snapshot();
    const ImageFilter& filter = state_.filter();
    QStringList sets{"All sets"};
    int chosenSet = 0;
    for (const SetView& set : snapshot.sets) {
        chosenSet = set.id == filter.set ? static_cast<int>(sets.size()) : chosenSet;
        sets << shown(set.name);
    }
    offer(set_, sets, chosenSet);
    QStringList classes{"All classes"};
    for (std::int32_t index = 0; snapshot.classNames && index < std::ssize(*snapshot.classNames); ++index) {
        classes << classText(snapshot, index);
    }
    offer(class_, classes, filter.classIndex.value_or(-1) + 1);
    QStringList findings{"Any finding or none"};
    for (const FindingInfo& kind : allFindings) {
        findings << shown(kind.title);
    }
    const auto finding = state_.audit().shown();
    offer(finding_, findings, finding ? static_cast<int>(*finding) + 1 : 0);
    if (name_->text() != shown(filter.name)) {
        name_->setText(shown(filter.name));
    }
}

} // namespace oodscope
