#include "ui/audit/marking.h"

#include "ui/common/wording.h"
#include "ui/state/audit_state.h"
#include "ui/state/workspace_state.h"

#include <QComboBox>
#include <QInputDialog>
#include <QLineEdit>

namespace oodscope {
namespace {

/// Gives false to leave an image as it is.
using MarkMaker = std::function<bool(const Snapshot&, const SetView&, std::uint32_t, std::optional<Mark>&)>;

void markEach(SharedState& state, const std::vector<ImageRef>& images, MarkMaker makeMark) {
    state.workspace().mark([snapshot = state.snapshot(), images, makeMark = std::move(makeMark)] {
        MarkEdits edits;
        for (const auto [id, index] : images) {
            const SetView* set = snapshot->find(id);
            if (std::optional<Mark> mark; set != nullptr && makeMark(*snapshot, *set, index, mark)) {
                edits.emplace_back(homeOf(*set->images, index).native(), std::move(mark));
            }
        }
        return edits;
    });
    if (images.size() == 1) {
        emit state.nextImageWanted();
    }
}

void markAlike(SharedState& state, const std::vector<ImageRef>& images, const std::optional<Mark>& mark) {
    markEach(state, images,
             [mark](const Snapshot&, const SetView&, std::uint32_t, std::optional<Mark>& made) {
                 made = mark;
                 return true;
             });
}

/// The set's own labels first, in their own spelling.
std::vector<std::string> labelsFor(const Snapshot& snapshot, const SetView& set) {
    std::vector<std::string> labels = labelNamesOf(snapshot, set);
    const std::set<std::string> own(labels.begin(), labels.end());
    for (std::int32_t index = 0; index < std::ssize(*snapshot.classNames); ++index) {
        if (std::string name = labelNameOf(snapshot, set, index); !own.contains(name)) {
            labels.push_back(std::move(name));
        }
    }
    return labels;
}

} // namespace

void markChosen(SharedState& state, const std::optional<Mark>& mark) {
    markAlike(state, state.chosenImages(), mark);
}

void acceptSuggestions(SharedState& state) {
    if (const std::shared_ptr<const Audit> audit = state.audit().audit()) {
        markEach(state, state.chosenImages(),
                 [audit](const Snapshot& snapshot, const SetView& set, std::uint32_t index,
                         std::optional<Mark>& made) {
                     const SetAudit& found = audit->sets.at(set.id);
                     if (found.findings[index].has(Finding::LabelError)) {
                         made = {Decision::Relabel, labelNameOf(snapshot, set, found.suggested[index])};
                     }
                     return made.has_value();
                 });
    }
}

void askToRelabel(SharedState& state, QWidget* parent) {
    const std::vector<ImageRef> images = state.chosenImages();
    const Snapshot& snapshot = *state.snapshot();
    const SetView* set = images.empty() || !snapshot.model ? nullptr : snapshot.find(images.front().set);
    if (set == nullptr) {
        return;
    }
    const std::vector<std::string> labels = labelsFor(snapshot, *set);
    QStringList names;
    for (const std::string& label : labels) {
        names << shown(label);
    }
    auto* dialog = new QInputDialog(parent);
    dialog->setObjectName("relabelDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Relabel");
    dialog->setLabelText("New label for " + countText(images.size(), "image") + ":");
    dialog->setComboBoxEditable(true);
    dialog->setComboBoxItems(names);
    const auto& audit = state.audit().audit();
    const std::uint32_t index = images.front().index;
    const std::int32_t suggested = audit ? audit->sets.at(set->id).suggested[index] : noLabel;
    if (const std::int32_t likely = suggested != noLabel ? suggested : set->columns->predicted[index];
        likely != noLabel) {
        dialog->setTextValue(shown(labelNameOf(snapshot, *set, likely)));
    }
    QObject::connect(dialog, &QInputDialog::textValueSelected, &state,
                     [&state, images, labels, names](const QString& text) {
                         // A known label keeps its own bytes and letter case.
                         qsizetype known = names.indexOf(text);
                         known = known >= 0 ? known : names.indexOf(text.trimmed(), 0, Qt::CaseInsensitive);
                         if (const std::string label =
                                 known >= 0 ? labels[known] : text.trimmed().toStdString();
                             !label.empty()) {
                             markAlike(state, images, Mark{Decision::Relabel, label});
                         }
                     });
    dialog->open();
    // So that typing replaces the suggestion.
    dialog->findChild<QComboBox*>()->lineEdit()->selectAll();
}

QString markText(const Mark& mark) {
    return mark.decision == Decision::Keep   ? "kept"
           : mark.decision == Decision::Drop ? "dropped"
                                             : "→ " + shown(mark.label);
}

} // namespace oodscope
