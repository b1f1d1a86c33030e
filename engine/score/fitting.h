#pragma once

#include "score/batch.h"
#include "score/statistics.h"

namespace oodscope {

/// What a score is fitted on: all the reference images, or all but one fold of them.
class Fitting {
public:
    /// `lastLayer` is empty for a model with none.
    Fitting(OutputRows images, const Statistics& lastLayer, const ScoreSettings& settings,
            std::stop_token stop)
        : images_(std::move(images)), lastLayer_(lastLayer), settings_(settings), stop_(std::move(stop)) {}
    /// These images without one of `folds` runs of them. It must not outlive this.
    Fitting without(std::size_t fold, std::size_t folds) const;

    const OutputRows& images() const { return images_; }
    const Statistics& lastLayer() const { return lastLayer_; }
    const ScoreSettings& settings() const { return settings_; }
    std::int64_t count() const { return std::ssize(images_.rows); }
    std::int64_t width() const { return static_cast<std::int64_t>(images_.layout.features); }
    std::int64_t classes() const { return static_cast<std::int64_t>(images_.layout.classes); }

    /// Choices such as k or a rank must be the same in every fold, so they are made from this.
    const Fitting& whole() const { return whole_ != nullptr ? *whole_ : *this; }
    bool isFold() const { return whole_ != nullptr; }
    /// The images that a fold does not have.
    const Fitting& leftOut() const { return *leftOut_; }
    /// Too few images for a covariance to be trusted as it is.
    bool isScarce() const { return whole().count() < 10 * width(); }

    void forEach(const std::function<void(const OutputBatch&)>& use) const {
        forEachBatch(images_, stop_, use);
    }
    at::Tensor map(const std::function<at::Tensor(const OutputBatch&)>& compute) const {
        return mapBatches(images_, stop_, compute);
    }

    /// Statistics that several scores use are worked out once for each fitting.
    const Statistics& shared(const std::string& name,
                             const std::function<Statistics(const Fitting&)>& fit) const;

private:
    OutputRows images_;
    const Statistics& lastLayer_;
    const ScoreSettings& settings_;
    std::stop_token stop_;
    const Fitting* whole_ = nullptr;
    std::unique_ptr<const Fitting> leftOut_;
    mutable std::map<std::string, Statistics> shared_;
};

} // namespace oodscope
