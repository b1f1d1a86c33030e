#include "app/cli/waiting.h"

#include "app/cli/table.h"
#include "core/error.h"
#include "pipeline/hub_names.h"

#include <chrono>
#include <format>
#include <future>
#include <iostream>

namespace oodscope {
namespace {

std::string lineFor(const Progress& progress) {
    if (progress.activity == Activity::LoadingModel) {
        return "Loading " + printable(progress.subject);
    }
    if (progress.activity == Activity::Analysing) {
        return std::format("Working out {}: {:.0f} %", printable(progress.subject), 100 * progress.analysed);
    }
    std::string line = std::format("Scored {} of {}", progress.done, progress.total);
    if (progress.secondsLeft) {
        line +=
            std::format(", {:.0f} images/s, {:.0f} s left", progress.imagesPerSecond, *progress.secondsLeft);
    }
    return line;
}

SnapshotPtr waitWithProgress(Session& session, const std::function<void(const Snapshot&)>& check) {
    auto result = std::async(std::launch::async, settled, std::ref(session));
    // Whole lines, ever further apart, so that a terminal and a log file both stay readable.
    using std::chrono::seconds;
    for (seconds pause(1); result.wait_for(pause) == std::future_status::timeout;
         pause = std::min(pause + seconds(1), seconds(30))) {
        const SnapshotPtr snapshot = session.snapshot();
        try {
            check(*snapshot);
        } catch (...) {
            session.cancel();
            throw;
        }
        std::cerr << lineFor(snapshot->progress) << '\n';
    }
    SnapshotPtr snapshot = result.get();
    check(*snapshot);
    return snapshot;
}

} // namespace

SnapshotPtr settled(Session& session) {
    SnapshotPtr snapshot = session.wait();
    if (snapshot->refusals.empty()) {
        return snapshot;
    }
    const Refusal& refusal = snapshot->refusals.front();
    if (refusal.causedByInput) {
        throw InputError(refusal.message);
    }
    throw std::runtime_error(refusal.message);
}

SnapshotPtr opened(Session& session, ModelRequest model) {
    const bool mayDownload = isHubModel(model.path);
    session.openModel(std::move(model));
    return mayDownload ? waitWithProgress(session, [](const Snapshot&) {}) : settled(session);
}

JobControl printingProgress(std::string subject) {
    using Clock = std::chrono::steady_clock;
    const auto last = std::make_shared<Clock::time_point>(Clock::now());
    return {.onProgress = [last, subject = std::move(subject)](double share) {
        if (Clock::now() - *last > std::chrono::seconds(5)) {
            *last = Clock::now();
            std::cerr << std::format("{}: {:.0f} %\n", subject, 100 * share);
        }
    }};
}

SnapshotPtr finish(Session& session, const std::function<void(const Snapshot&)>& check) {
    session.resume();
    return waitWithProgress(session, check);
}

} // namespace oodscope
