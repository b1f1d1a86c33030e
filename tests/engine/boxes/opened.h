#pragma once

#include "pipeline/boxes/box_export.h"
#include "pipeline/session.h"
#include "tests/support/test_support.h"

namespace oodscope::test {

inline std::filesystem::path detectors(const std::filesystem::path& name) {
    return fixture("detectors") / name;
}

/// Throws the first refusal.
inline SnapshotPtr settled(Session& session) {
    SnapshotPtr snapshot = session.wait();
    if (!snapshot->refusals.empty()) {
        throw std::runtime_error(snapshot->refusals.front().message);
    }
    return snapshot;
}

/// Either path may be empty.
inline SnapshotPtr opened(ModelRequest model, const std::filesystem::path& labels,
                          const std::filesystem::path& images = {}) {
    Session session;
    model.useCache = false;
    session.openModel(std::move(model));
    session.openLabels(labels);
    if (!images.empty()) {
        session.addSet(images, Role::Id);
    }
    return settled(session);
}

inline QString joined(const std::vector<std::string>& notes) {
    QString text;
    for (const std::string& note : notes) {
        text += QString::fromStdString(note) + '\n';
    }
    return text;
}

} // namespace oodscope::test
