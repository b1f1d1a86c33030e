#include "pipeline/work/scoring_job.h"

#include "core/error.h"
#include "images/decode.h"
#include "images/preprocess.h"
#include "model/threads.h"
#include "pipeline/work/content_of.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <semaphore>
#include <utility>

namespace oodscope {

ScoringJob::ScoringJob(Executor& executor, const Preprocessing& preprocessing, std::vector<WorkItem> items,
                       std::function<void()> onEnd)
    : executor_(executor), preprocessing_(preprocessing), items_(std::move(items)), onEnd_(std::move(onEnd)) {
    const std::size_t batches = (items_.size() + executor.batchSize() - 1) / executor.batchSize();
    const std::size_t lanes = std::min(batches, static_cast<std::size_t>(coreBudget()));
    running_ = lanes;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        threads_.emplace_back([this] { work(); });
    }
}

void scoreAll(Executor& executor, const Preprocessing& preprocessing, std::vector<WorkItem> items,
              const std::stop_token& stop, const std::function<void(const FinishedItem&)>& onFinished) {
    std::binary_semaphore ending(0);
    ScoringJob job(executor, preprocessing, std::move(items), [&] { ending.release(); });
    for (bool ended = false; !ended;) {
        ended = job.hasEnded() || ending.try_acquire_for(std::chrono::milliseconds(50));
        std::ranges::for_each(job.take(), onFinished);
        throwIfStopped(stop);
    }
    if (const std::exception_ptr fault = job.fault()) {
        std::rethrow_exception(fault);
    }
}

void ScoringJob::stop() {
    stopping_.request_stop();
    threads_.clear();
}

std::vector<FinishedItem> ScoringJob::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(finished_, {});
}

std::exception_ptr ScoringJob::fault() const {
    const std::scoped_lock lock(mutex_);
    return fault_;
}

void ScoringJob::work() {
    try {
        const ThreadLimit oneThread(1);
        const std::unique_ptr<Lane> lane = executor_.openLane();
        lane->stopOn(stopping_.get_token());
        while (!stopping_.stop_requested() && next_ < items_.size()) {
            runBatch(*lane);
        }
    } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): its images stay waiting.
    } catch (...) {
        const std::scoped_lock lock(mutex_);
        fault_ = std::current_exception();
        stopping_.request_stop();
    }
    if (--running_ == 0) {
        onEnd_();
    }
}

void ScoringJob::runBatch(Lane& lane) {

    std::vector<FinishedItem> batch;
    std::vector<FinishedItem> passedOver;
    constexpr std::size_t mostPassedOver = 256; // So that they are reported in good time.
    while (batch.size() < executor_.batchSize() && passedOver.size() < mostPassedOver &&
           !stopping_.stop_requested()) {
        const std::size_t claimed = next_++;
        if (claimed >= items_.size()) {
            break;
        }
        const WorkItem& item = items_[claimed];
        std::span<std::uint8_t> pixels;
        try {
            const FileStamp stamp = withPicture(item.file(), [&](const Picture& picture) {
                const PixelSize input = inputSizeFor(picture.size, preprocessing_);
                const std::size_t bytes = input.area() * Picture::channels;
                lane.expect(input, picture.size);
                pixels = lane.pixels().subspan(batch.size() * bytes, bytes);
                fitToInput(picture, preprocessing_, pixels);
            });
            const ContentId content = contentOf(pixels);
            (content == item.knownContent ? passedOver : batch).push_back({item, stamp, content});
        } catch (const std::exception& error) {
            passedOver.push_back({.item = item, .failure = error.what()});
        }
    }
    if (stopping_.stop_requested()) {
        return;
    }

    const std::span<const float> rows = batch.empty() ? std::span<const float>() : lane.run();
    const std::size_t width = rows.size() / executor_.batchSize();
    for (std::size_t index = 0; index < batch.size(); ++index) {
        const auto row = rows.subspan(index * width, width);
        if (std::ranges::all_of(row, [](float value) { return std::isfinite(value); })) {
            batch[index].row.assign(row.begin(), row.end());
        } else {
            batch[index].failure = "the model's output for it is NaN or infinite";
        }
    }
    const std::scoped_lock lock(mutex_);
    std::ranges::move(batch, std::back_inserter(finished_));
    std::ranges::move(passedOver, std::back_inserter(finished_));
}

} // namespace oodscope
