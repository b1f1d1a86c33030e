#include "pipeline/work/run.h"

#include "core/error.h"
#include "formats/class_file.h"
#include "model/files/hub_model.h"
#include "pipeline/analysis/analysis.h"
#include "store/kept_array.h"

#include <utility>

namespace oodscope {
namespace {

LoadedModel load(ModelRequest& request, const DownloadProgress& progress, const std::stop_token& stop) {
    ClassList named = request.classesFile.empty() ? ClassList() : readClassFile(request.classesFile);
    DeviceChoice device = request.device;
    if (request.precision.format == NumberFormat::Int8 && device.kind == DeviceChoice::Kind::Auto) {
        device = {DeviceChoice::Kind::Cpu};
    }
    LoadedModel model = loadFileOrHubModel(request.path, request.preprocessing, device, progress, stop);
    throwIfStopped(stop);
    if (!named.empty()) {
        if (named.size() != model.info.layout.namedClasses()) {
            throw InputError(request.classesFile.filename().string() + " names " +
                             std::to_string(named.size()) + " classes, but the model has " +
                             std::to_string(model.info.layout.namedClasses()) +
                             ". Give one name for each output, in the model's order.");
        }
        model.classes = std::move(named);
    }
    return model;
}

Digest keyOf(const WorkItem& item, const FileStamp& stamp) {
    return imageKey(*item.list, item.image.index, stamp);
}

} // namespace

Run::Run(ModelRequest request, const std::stop_token& stop, const DownloadProgress& progress)
    : request_(std::move(request)), model_(load(request_, progress, stop)),
      lastLayer_(statisticsOf(std::exchange(model_.runnable.lastLayer, {}))),
      runnable_(atPrecision(std::move(model_.runnable))),
      outputs_(model_.info, request_.useCache, request_.shardFolder) {
    if (std::error_code gone;
        !request_.shardFolder.empty() && !std::filesystem::exists(request_.shardFolder, gone)) {
        addNote("The outputs of its shards are no longer in " + request_.shardFolder.string() +
                ", so it runs again.");
    }
    // The checks of a guess are made for classifiers.
    if (info().preprocessingOrigin == PreprocessingOrigin::Guessed && !info().layout.isDetector()) {
        guess_ = info().preprocessing;
    }
}

void Run::advance(SetCollection& sets, const std::function<void()>& onEnd) {
    if (job_) {
        const bool ended = job_->hasEnded();
        collect(sets);
        if (ended) {
            const std::exception_ptr fault = job_->fault();
            halt(sets);
            if (fault) {
                std::rethrow_exception(fault);
            }
        }
        return;
    }
    if (!isReadingCache()) {
        const std::size_t waiting = sets.totals().waiting;
        if (const std::optional<KeptResults> kept = keptResults(sets)) {
            std::ranges::for_each(sets, [&](SetResults& set) { recall(set, *kept); });
        }
        unchecked_ = sets.waitingImages();
        std::ranges::reverse(unchecked_);
        // Their fitted scores are recalled too, unless other images are in by then.
        if (sets.totals().waiting != waiting) {
            return;
        }
    }
    if (!unchecked_.empty()) {
        searchCache();
    }
    if (unchecked_.empty()) {
        recordCached(sets);
    }
    if (!isReadingCache() && !uncached_.empty()) {
        jobBegan_ = Clock::now();
        job_.emplace(*runnable_->executor, model_.info.preprocessing, std::exchange(uncached_, {}), onEnd);
    }
}

void Run::halt(SetCollection& sets) {
    if (job_) {
        job_->stop();
        collect(sets);
        secondsInEarlierJobs_ += secondsInJob();
        job_.reset();
        outputs_.seal();
    }
    unchecked_ = std::vector<WorkItem>();
    cached_.clear();
    cached_.shrink_to_fit();
    uncached_.clear();
}

std::optional<KeptResults> Run::keptResults(const SetCollection& sets) const {
    return KeptResults::of(info(), request_.useCache, request_.shardFolder, sets.totals().found);
}

void Run::recall(SetResults& set, const KeptResults& kept) {
    const ImageList& list = *set.view().images;
    const auto contents = set.view().counts.waiting == list.size()
                              ? keptValues<ContentId>(kept.keyOfContents(list), list.size())
                              : std::nullopt;
    std::vector<std::pair<std::uint32_t, RowLocation>> rows;
    for (std::uint32_t index = 0; contents && index < list.size(); ++index) {
        if ((*contents)[index] != ContentId{}) {
            const auto location = outputs_.findCached(imageKey(list, index, list.stamps[index]));
            if (!location) {
                return;
            }
            rows.emplace_back(index, *location);
        }
    }
    for (const auto& [index, location] : rows) {
        set.record(index, location, (*contents)[index]);
    }
    fromCache_ += rows.size();
}

void Run::searchCache() {
    const auto sliceEnd = Clock::now() + std::chrono::milliseconds(50);
    while (!unchecked_.empty() && Clock::now() < sliceEnd) {
        WorkItem item = unchecked_.back();
        unchecked_.pop_back();
        if (const auto location = outputs_.findCached(keyOf(item, item.list->stamps[item.image.index]))) {
            cached_.emplace_back(item.image, *location);
            continue;
        }
        // A copy to another disk gives a file a new stamp, and only its pixels can show that it is the same.
        if (const auto former = formerRowOf(item)) {
            item.knownContent = outputs_.contentAt(*former);
        }
        uncached_.push_back(item);
    }
    // A disk is far quicker to read rows as they lie, and each chunk is a fair sample of what was scored.
    if (unchecked_.empty()) {
        std::ranges::reverse(cached_);
        std::ranges::stable_sort(cached_, std::greater(), [](const auto& row) { return row.second.chunk; });
    }
}

// Their scores take the time, and no request is heard until they have them.
void Run::recordCached(SetCollection& sets) {
    constexpr std::size_t floatsInSlice = std::size_t{8} << 20;
    for (std::size_t floats = 0; floats < floatsInSlice && !cached_.empty(); cached_.pop_back()) {
        const auto [image, location] = cached_.back();
        sets.find(image.set)->record(image.index, location, outputs_.contentAt(location));
        floats += outputs_.layout().storedWidth();
        ++fromCache_;
    }
}

std::optional<RowLocation> Run::formerRowOf(const WorkItem& item) {
    const std::vector<FileStamp>& stamps = item.list->formerStamps;
    return stamps.empty() ? std::nullopt : outputs_.findCached(keyOf(item, stamps[item.image.index]));
}

void Run::collect(SetCollection& sets) {
    for (FinishedItem& finished : job_->take()) {
        const ImageRef image = finished.item.image;
        SetResults& set = *sets.find(image.set);
        if (finished.row.empty() && finished.failure.empty()) {
            std::ranges::copy(outputs_.rowAt(*formerRowOf(finished.item)), std::back_inserter(finished.row));
            ++fromCache_;
        }
        if (finished.row.empty()) {
            set.fail(image.index, std::move(finished.failure));
        } else {
            set.record(image.index,
                       outputs_.add(keyOf(finished.item, finished.stamp), finished.content, finished.row),
                       finished.content);
        }
        ++computed_;
    }
}

double Run::secondsInJob() const {
    return job_ ? std::chrono::duration<double>(Clock::now() - jobBegan_).count() : 0;
}

void Run::report(Progress& progress) const {
    progress.fromCache = std::min(fromCache_, progress.done);
    progress.secondsScoring = secondsInEarlierJobs_ + secondsInJob();
    if (computed_ > 0) {
        progress.imagesPerSecond = static_cast<double>(computed_) / progress.secondsScoring;
        if (job_) {
            progress.secondsLeft =
                static_cast<double>(progress.total - progress.done) / progress.imagesPerSecond;
        }
    }
}

} // namespace oodscope
