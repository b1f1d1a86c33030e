#include "ui/opening/open_paths.h"

#include "pipeline/paths.h"
#include "pipeline/threshold_file.h"
#include "ui/common/wording.h"
#include "ui/state/workspace_state.h"

#include <QMimeData>
#include <QUrl>
#include <QtConcurrentRun>

#include <iterator>

namespace oodscope {
namespace {

Paths pathsOfKind(const Paths& paths, PathKind kind) {
    Paths matching;
    std::ranges::copy_if(paths, std::back_inserter(matching),
                         [kind](const auto& path) { return kindOf(path) == kind; });
    return matching;
}

std::filesystem::path onlyOne(SharedState& state, const Paths& paths, const QString& what) {
    if (paths.size() > 1) {
        state.warn(QString("One %1 can be open at a time. %2 was taken, and the rest were left out.")
                       .arg(what, shownName(paths.front())));
    }
    return paths.empty() ? std::filesystem::path() : paths.front();
}

void openFolder(SharedState& state, const std::filesystem::path& folder, std::optional<Role> role) {
    const Dataset dataset = role ? Dataset() : datasetIn(folder);
    if (dataset.parts.empty()) {
        state.addFolder(folder, role.value_or(proposedRole(folder)));
        return;
    }
    for (const DatasetPart& part : dataset.parts) {
        state.addFolder(part.folder, part.role);
    }
    state.warn(
        QString(
            "“%1” looks like a dataset, so its parts were opened: %2. Their roles can be changed under Sets.")
            .arg(shownName(folder), shown(describe(dataset))));
}

} // namespace

Paths localPaths(const QMimeData& data) {
    Paths paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            // toLocalFile() would lose bytes that are not UTF-8.
            paths.emplace_back(
                QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString());
        }
    }
    return paths;
}

bool holdsImages(const Paths& paths) {
    return std::ranges::any_of(paths, [](const auto& path) {
        const PathKind kind = kindOf(path);
        return kind == PathKind::ImageFolder || kind == PathKind::ImageFile;
    });
}

std::optional<Role> roleImpliedBy(const Paths& paths) {
    return pathsOfKind(paths, PathKind::ThresholdFile).empty() ? std::nullopt : std::optional(Role::Audit);
}

void openAll(SharedState& state, const Paths& paths, std::optional<Role> role) {
    if (const auto workspace = onlyOne(state, pathsOfKind(paths, PathKind::Workspace), "workspace");
        !workspace.empty()) {
        state.workspace().open(workspace);
        if (pathsOfKind(paths, PathKind::Workspace).size() < paths.size()) {
            state.warn("A workspace opens by itself. Add the rest once it is open.");
        }
        return;
    }
    const auto model = onlyOne(state, pathsOfKind(paths, PathKind::Model), "model");
    const auto classes = onlyOne(state, pathsOfKind(paths, PathKind::ClassList), "class list");
    if (!model.empty()) {
        state.session().openModel({.path = model, .classesFile = classes});
    } else if (!classes.empty()) {
        openClassList(state, classes);
    }
    if (const auto rule = onlyOne(state, pathsOfKind(paths, PathKind::ThresholdFile), "threshold file");
        !rule.empty()) {
        openThresholdFile(state, rule);
    }
    const std::optional<Role> given = role ? role : roleImpliedBy(paths);
    for (const auto& folder : pathsOfKind(paths, PathKind::ImageFolder)) {
        openFolder(state, folder, given);
    }
    if (const Paths images = pathsOfKind(paths, PathKind::ImageFile); !images.empty()) {
        state.addFiles(images, given.value_or(Role::Audit));
    }
    if (const auto labels = onlyOne(state, pathsOfKind(paths, PathKind::LabelFile), "label file");
        !labels.empty()) {
        state.session().openLabels(labels);
    }
}

void openClassList(SharedState& state, const std::filesystem::path& file) {
    state.session().reviseModel([file](ModelRequest& request) { request.classesFile = file; });
}

void openThresholdFile(SharedState& state, const std::filesystem::path& file) {
    using Reading = std::pair<std::shared_ptr<const DecisionRule>, QString>;
    QtConcurrent::run([file] {
        try {
            return Reading(readThreshold(file), {});
        } catch (const std::exception& error) {
            return Reading(nullptr, shown(error.what()));
        }
    }).then(&state, [&state, file](const Reading& reading) {
        if (const auto& [rule, problem] = reading; rule) {
            state.session().applyRule(rule, file);
        } else {
            state.warn(problem);
        }
    });
}

} // namespace oodscope
