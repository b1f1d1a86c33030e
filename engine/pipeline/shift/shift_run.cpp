#include "pipeline/shift/shift_run.h"

#include "core/error.h"
#include "images/corrupt.h"
#include "images/decode.h"
#include "images/preprocess.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/boxes/box_tables.h"
#include "pipeline/inspection.h"
#include "pipeline/lab/lab.h"
#include "pipeline/lab/pixel_scorer.h"
#include "pipeline/shift/corruption_draw.h"
#include "pipeline/shift/shift_tally.h"
#include "pipeline/work/content_of.h"
#include "pipeline/work/each_core.h"

#include <atomic>
#include <mutex>

namespace oodscope {
namespace {

using Passes = std::vector<PixelScorer::Pass>;

constexpr std::size_t mostKeptBytes = std::size_t{256} << 20;

/// In the order of ShiftStudy::cells.
std::vector<Picture> versionsOf(const Snapshot& snapshot, ImageRef image,
                                std::span<const CorruptionKind> kinds, std::uint64_t seed) {
    const SetView& set = *snapshot.find(image.set);
    std::vector<Picture> versions;
    versions.reserve(1 + kinds.size() * Corruption::highestSeverity);
    versions.push_back(
        loadModelInput(set.images->root / set.images->paths[image.index], snapshot.model->preprocessing));
    const std::uint64_t own = partOf(set.columns->content[image.index], UINT64_MAX, seed);
    for (const CorruptionKind kind : kinds) {
        for (int severity = 1; severity <= Corruption::highestSeverity; ++severity) {
            versions.push_back(
                corrupted(versions.front(), {kind, severity}, own + static_cast<std::uint64_t>(kind)));
        }
    }
    return versions;
}

CorruptionDraw drawFor(const Snapshot& snapshot, ImageRef image, const ShiftRequest& request) {
    return drawCorruption(snapshot.find(image.set)->images->paths[image.index], request.seed, request.kinds);
}

/// Lends a detector's image at its own size: clean as severity 0, then at each other.
void forEachSeverity(const Snapshot& snapshot, ImageRef image, const ShiftRequest& request,
                     const std::function<void(int, const Picture&)>& use) {
    const ImageList& list = *snapshot.find(image.set)->images;
    const CorruptionDraw draw = drawFor(snapshot, image, request);
    withPicture(list.root / list.paths[image.index], [&](const Picture& clean) {
        use(0, clean);
        for (int severity = 1; severity <= Corruption::highestSeverity; ++severity) {
            use(severity, corrupted(clean, {draw.corruption.kind, severity}, draw.seed));
        }
    });
}

/// In the order of ShiftStudy::cells. The clean image's outputs are known already.
Passes detectorPasses(const Snapshot& snapshot, ImageRef image, const ShiftRequest& request,
                      PixelScorer& scorer, const std::stop_token& stop) {
    Passes passes;
    forEachSeverity(snapshot, image, request, [&](int severity, const Picture& picture) {
        if (severity > 0) {
            passes.push_back(scorer.detect(picture, stop));
            return;
        }
        const Picture input = inputFor(picture, snapshot.model->preprocessing);
        const auto row = rowAt(snapshot.outputs, snapshot.find(image.set)->columns->location[image.index],
                               snapshot.model->layout);
        passes.push_back({contentOf(input.rgb), {row.begin(), row.end()}});
    });
    passes.push_back(passes[drawFor(snapshot, image, request).corruption.severity]);
    return passes;
}

/// Whether tallies made under the one hold under the other.
bool talliesAlike(const Snapshot& one, const Snapshot& other, SetId id) {
    const SetView& set = *one.find(id);
    return one.activeScore == other.activeScore &&
           one.scores[one.activeScore].scale == other.scores[other.activeScore].scale &&
           one.bins == other.bins && one.boxes == other.boxes &&
           set.classOfFolder == other.find(id)->classOfFolder && set.fileLabels == other.find(id)->fileLabels;
}

} // namespace

struct ShiftRun::Work {
    /// With no passes, the image has failed.
    struct Outcome {
        Passes passes;
        std::vector<double> scores;
    };

    const ShiftRequest& request;
    std::vector<std::uint32_t> order;
    std::vector<Passes> kept; ///< For the first of `order`.
    SnapshotPtr snapshot;
    std::vector<ShiftTally> tallies;
    std::size_t done = 0;
    std::size_t failed = 0;

    BoxTablesPtr tables; ///< A detector's.
    std::map<std::uint32_t, const BoxImage*> cleanBoxes;

    std::size_t cellCount() const {
        return tables ? 2 + Corruption::highestSeverity
                      : 1 + request.kinds.size() * Corruption::highestSeverity;
    }

    ShiftTally emptyTally(const SnapshotPtr& newer) {
        if (!newer->boxes) {
            return {newer->model->layout.classes, newer->bins};
        }
        tables = boxTablesOf(newer);
        const BoxTable& clean =
            *std::ranges::find(tables->tables, std::optional(request.set), &BoxTable::set);
        for (const BoxImage& image : clean.images) {
            cleanBoxes[image.image->index] = &image;
        }
        return {clean, newer->boxes->settings};
    }

    void follow(const SnapshotPtr& newer) {
        if (!snapshot || !talliesAlike(*snapshot, *newer, request.set)) {
            const ShiftTally empty = emptyTally(newer);
            tallies.assign(cellCount(), empty);
            done = failed = 0;
            if (newer->scores[newer->activeScore].kind == ScoreKind::Perturbing) {
                kept.clear();
            }
        }
        snapshot = newer;
    }

    Outcome outcomeAt(std::size_t place, PixelScorer& scorer, const std::stop_token& stop) const {
        try {
            const ImageRef image{request.set, order[place]};
            Passes passes = place < kept.size() ? kept[place]
                            : tables
                                ? detectorPasses(*snapshot, image, request, scorer, stop)
                                : scorer.run(versionsOf(*snapshot, image, request.kinds, request.seed), stop);
            if (passes.empty() ||
                passes.front().content != snapshot->find(image.set)->columns->content[image.index]) {
                return {};
            }
            std::vector<double> scores = scorer.scoresOf(passes);
            return {std::move(passes), std::move(scores)};
        } catch (const InputError&) {
            return {};
        }
    }

    /// The next image's.
    void add(Outcome outcome) {
        const OutputLayout& layout = snapshot->model->layout;
        const std::int32_t label = snapshot->find(request.set)->labelOf(order[done]);
        for (std::size_t cell = 0; cell < outcome.passes.size(); ++cell) {
            const ImageOutputs outputs = layout.split(outcome.passes[cell].row);
            const auto score = outcome.scores.empty() ? std::nullopt : std::optional(outcome.scores[cell]);
            if (tables) {
                BoxImage image = *cleanBoxes.at(order[done]);
                image.found = boxesIn({outputs.boxes, layout.boxes});
                tallies[cell].add(std::move(image), score);
            } else {
                tallies[cell].add(outputs, label, score);
            }
            outcome.passes[cell].perturbedRow = std::vector<float>();
        }
        failed += outcome.passes.empty() ? 1 : 0;
        const std::size_t imageBytes =
            cellCount() * (sizeof(PixelScorer::Pass) + layout.rowWidth() * sizeof(float));
        ++done;
        if (done == kept.size() + 1 && done * imageBytes <= mostKeptBytes) {
            kept.push_back(std::move(outcome.passes));
        }
    }
};

ShiftRun::ShiftRun(const SnapshotPtr& snapshot, ShiftRequest request)
    : origin_(snapshot), request_(std::move(request)) {}

ShiftRun::~ShiftRun() = default;

bool ShiftRun::suits(const Snapshot& snapshot, const ShiftRequest& request) const {
    const SetView* set = snapshot.find(request.set);
    return request == request_ && snapshot.runnable == origin_->runnable && set != nullptr &&
           set->images == origin_->find(request.set)->images;
}

ShiftStudy ShiftRun::advance(const SnapshotPtr& snapshot, std::chrono::milliseconds slice,
                             const std::stop_token& stop) {
    if (!work_) {
        const SetColumns& columns = *origin_->find(request_.set)->columns;
        work_ = std::make_unique<Work>(request_, scoredImagesOf(columns));
        // By content, which is shuffled and the same every time.
        std::ranges::stable_sort(work_->order, {},
                                 [&](std::uint32_t index) { return columns.content[index]; });
        work_->order.resize(std::min(work_->order.size(), request_.mostImages));
    }
    Work& work = *work_;
    work.follow(snapshot);

    const auto end = std::chrono::steady_clock::now() + slice;
    std::atomic<std::size_t> next = work.done;
    std::map<std::size_t, Work::Outcome> outcomes;
    std::mutex mutex;
    onEachCore([&] {
        PixelScorer scorer(snapshot, PixelScorer::Pace::InBatches);
        try {
            for (std::size_t place = next++; place < work.order.size() && !stop.stop_requested();) {
                Work::Outcome outcome = work.outcomeAt(place, scorer, stop);
                const std::scoped_lock lock(mutex);
                outcomes[place] = std::move(outcome);
                place = std::chrono::steady_clock::now() < end ? next++ : work.order.size();
            }
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): what is done is kept.
        }
    });
    while (outcomes.contains(work.done)) {
        work.add(std::move(outcomes.at(work.done)));
    }

    ShiftStudy study{snapshot, request_, work.done, work.failed, work.order.size()};
    study.cells.reserve(work.tallies.size());
    for (ShiftTally& tally : work.tallies) {
        study.cells.push_back(tally.cell(*snapshot));
    }
    return study;
}

std::string whyNoShift(const Snapshot& snapshot) {
    return !snapshot.boxes  ? whyNoOwnClassifier(snapshot)
           : snapshot.model ? ""
                            : "Corrupted images need a model to run on them, and this is a results file.";
}

CorruptionKind drawnKindOf(const Snapshot& snapshot, ImageRef image, const ShiftRequest& request) {
    return drawFor(snapshot, image, request).corruption.kind;
}

std::vector<Picture> shiftExamples(const Snapshot& snapshot, ImageRef image, CorruptionKind kind,
                                   std::uint64_t seed) {
    if (!snapshot.boxes) {
        return versionsOf(snapshot, image, {&kind, 1}, seed);
    }
    std::vector<Picture> versions;
    forEachSeverity(snapshot, image, {.kinds = {kind}, .seed = seed}, [&](int, const Picture& picture) {
        versions.push_back(inputFor(picture, snapshot.model->preprocessing));
    });
    return versions;
}

} // namespace oodscope
