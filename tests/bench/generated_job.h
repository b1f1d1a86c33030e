#pragma once

#include "images/scan.h"
#include "pipeline/session.h"
#include "pipeline/work/output_store.h"

#include <format>
#include <random>

namespace oodscope {

struct GeneratedSet {
    const char* name;
    Role role;
    double share;
};

inline constexpr std::array generatedSets{
    GeneratedSet{"fit", Role::Fit, 0.01}, GeneratedSet{"id", Role::Id, 0.5},
    GeneratedSet{"ood", Role::Ood, 0.24}, GeneratedSet{"audit", Role::Audit, 0.25}};

/// A job that is too large to run here: links to a few photos, with made-up outputs in the cache. Features
/// and logits are noise around a class, which is weaker in outliers.
class JobGenerator {
public:
    JobGenerator(const ModelInfo& model, const std::filesystem::path& photos, std::filesystem::path folder)
        : layout_(model.layout), folder_(std::move(folder)), outputs_(model, true),
          noise_(std::size_t{1} << 22) {
        std::ranges::generate(
            noise_, [&, normal = std::normal_distribution<float>()]() mutable { return normal(random_); });
        const ImageList list = scanFolder(photos, {});
        std::filesystem::create_directories(folder_ / "photos");
        for (; photos_ < std::min<std::size_t>(list.size(), 4000); ++photos_) {
            std::filesystem::copy_file(list.root / list.paths[photos_],
                                       folder_ / "photos" / std::to_string(photos_));
        }
    }

    void generate(std::size_t images) {
        std::vector<ImageList> lists;
        lists.reserve(generatedSets.size());
        std::vector<std::pair<std::size_t, std::size_t>> order;
        for (const GeneratedSet& set : generatedSets) {
            lists.push_back(
                link(set.name, static_cast<std::size_t>(set.share * static_cast<double>(images))));
            for (std::size_t index = 0; index < lists.back().size(); ++index) {
                order.emplace_back(lists.size() - 1, index);
            }
        }
        std::ranges::shuffle(order, random_); // As scoring would leave them.
        for (const auto& [set, index] : order) {
            const ImageList& list = lists[set];
            const bool isForeign = generatedSets.at(set).role == Role::Ood;
            fillRow(std::stoul(list.folders[list.folderOf[index]]), isForeign ? 0.4F : 1);
            outputs_.add(imageKey(list, index, list.stamps[index]), ContentId{random_()}, row_);
        }
        outputs_.seal();
    }

private:
    ImageList link(const char* name, std::size_t images) {
        for (std::size_t image = 0; image < images; ++image) {
            const std::filesystem::path folder = folder_ / name / std::to_string(image % layout_.classes);
            if (image < layout_.classes) {
                std::filesystem::create_directories(folder);
            }
            std::filesystem::create_symlink(std::format("../../photos/{}", random_() % photos_),
                                            folder / std::format("image_{:08}.jpg", image));
        }
        return scanFolder(folder_ / name, {});
    }

    void fillRow(std::size_t label, float strength) {
        row_.resize(layout_.rowWidth());
        const std::size_t starts = noise_.size() - row_.size();
        const float* own = &noise_[random_() % starts];
        const float* ofClass = &noise_[label * row_.size() % starts];
        for (std::size_t place = 0; place < row_.size(); ++place) {
            row_[place] = place < layout_.classes ? 1.5F * own[place]
                                                  : std::max(0.0F, own[place] + strength * ofClass[place]);
        }
        row_[label] += 9 * strength;
    }

    OutputLayout layout_;
    std::filesystem::path folder_;
    OutputStore outputs_;
    std::mt19937_64 random_;
    std::vector<float> noise_;
    std::vector<float> row_;
    std::size_t photos_ = 0;
};

} // namespace oodscope
