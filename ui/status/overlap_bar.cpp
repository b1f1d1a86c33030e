#include "ui/status/overlap_bar.h"

#include "pipeline/set_relations.h"
#include "ui/common/wording.h"
#include "ui/state/shared_state.h"

#include <format>

namespace oodscope {
namespace {

/// A set's notes count what it shares, so they change when that does.
std::string finishedSetsOf(const Snapshot& snapshot) {
    std::string text;
    for (const SetView& set : snapshot.sets) {
        if (set.counts.waiting == 0 && !set.notes.empty()) {
            text += std::format("{} {}\n", static_cast<std::uint32_t>(set.id), nameOf(set.role));
            text += shownLines(set.notes).toStdString();
        }
    }
    return text;
}

QStringList warningsOn(const Snapshot& snapshot) {
    QStringList warnings;
    for (const SetOverlap& overlap : overlapsIn(snapshot)) {
        warnings << shown(describeOverlap(snapshot, overlap));
    }
    return warnings;
}

} // namespace

OverlapBar::OverlapBar(SharedState& state)
    : Banner("overlaps", "Images in two sets"),
      job_([this](const QStringList& warnings) { present(warnings); }) {
    connect(&state, &SharedState::resultsChanged, this, [this, &state] {
        if (const std::string sets = finishedSetsOf(*state.snapshot());
            std::exchange(askedOf_, sets) != sets) {
            job_.supersede([snapshot = state.snapshot()] { return warningsOn(*snapshot); });
        }
    });
}

void OverlapBar::present(const QStringList& warnings) {
    if (std::exchange(warnings_, warnings) != warnings) {
        dismiss();
        for (const QString& warning : warnings) {
            add(warning);
        }
    }
}

} // namespace oodscope
