#include "pipeline/audit/corpus.h"

#include "audit/duplicates.h"
#include "core/setup.h"
#include "images/decode.h"
#include "images/measure.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/audit/remembered.h"
#include "pipeline/work/set_identity.h"
#include "store/output_cache.h"

#include <bit>

namespace oodscope {
namespace {

constexpr std::size_t floatsPerImage = sizeof(ImageMeasures) / sizeof(float);
static_assert(alignof(ImageMeasures) == alignof(float));

std::optional<ImageMeasures> measureFile(const ImageList& list, std::size_t index) {
    try {
        ImageMeasures measures;
        const FileStamp stamp = withPicture(list.root / list.paths[index], [&](const Picture& picture) {
            measures = measure(picture);
            Digest pixels = digestOf(std::as_bytes(std::span(picture.rgb)));
            pixels.high += static_cast<std::uint64_t>(picture.size.width); // Blanks of two shapes differ.
            measures.pixelHash = std::bit_cast<decltype(measures.pixelHash)>(pixels);
        });
        return stamp == list.stamps[index] ? std::optional(measures) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

bool lookCloser(const Snapshot& snapshot, const Corpus& corpus, std::uint32_t one, std::uint32_t other) {
    const PixelSize size = corpus.measures[one]->size;
    const PixelSize otherSize = corpus.measures[other]->size;
    const int side = sideForCloserLook(size, otherSize);
    const auto squareOf = [&](ImageRef image) {
        const ImageList& list = *snapshot.find(image.set)->images;
        std::vector<std::uint8_t> square;
        withPicture(list.root / list.paths[image.index],
                    [&](const Picture& picture) { square = greySquareOf(picture, side); });
        return square;
    };
    try {
        return side == 0 ||
               agreeCloseUp(squareOf(corpus.images[one]), size, squareOf(corpus.images[other]), otherSize);
    } catch (const std::exception&) {
        return false; // It has gone since it was measured.
    }
}

class Measurer {
public:
    Measurer(const Snapshot& snapshot, Corpus& corpus) : snapshot_(snapshot), corpus_(corpus) {
        if (usesCache(snapshot)) {
            cache_.emplace(defaultCacheFolder(), KeyMaker("measures 1").key(), floatsPerImage);
        }
    }

    void run(const JobControl& control) {
        constexpr std::size_t imagesPerChunk = 4096;
        std::vector<std::size_t> unknown;
        corpus_.measures.resize(corpus_.images.size());
        for (std::size_t image = 0; image < corpus_.images.size(); ++image) {
            throwIfStopped(control.stop);
            if (const auto hit = cache_ ? cache_->find(keyOf(image)) : std::nullopt) {
                adopt(image, hit->chunk, hit->row);
            } else {
                unknown.push_back(image);
            }
        }
        for (std::size_t first = 0; first < unknown.size(); first += imagesPerChunk) {
            control.reach(first, unknown.size());
            decode(std::span(unknown).subspan(first, std::min(imagesPerChunk, unknown.size() - first)),
                   control.stop);
        }
        std::ranges::sort(corpus_.owners);
        corpus_.owners.erase(std::ranges::unique(corpus_.owners).begin(), corpus_.owners.end());
    }

private:
    const ImageList& listOf(std::size_t image) const {
        return *snapshot_.find(corpus_.images[image].set)->images;
    }

    Digest keyOf(std::size_t image) const {
        const std::size_t index = corpus_.images[image].index;
        return imageKey(listOf(image), index, listOf(image).stamps[index]);
    }

    void adopt(std::size_t image, const OutputChunk& chunk, std::size_t row) {
        corpus_.measures[image] = reinterpret_cast<const ImageMeasures*>(chunk.values.data()) + row;
        corpus_.owners.push_back(chunk.owner);
    }

    void decode(std::span<const std::size_t> images, const std::stop_token& stop) {
        std::vector<std::optional<ImageMeasures>> results(images.size());
#pragma omp parallel for schedule(dynamic, 8)
        for (std::size_t place = 0; place < images.size(); ++place) {
            if (!stop.stop_requested()) {
                results[place] = measureFile(listOf(images[place]), corpus_.images[images[place]].index);
            }
        }
        const auto rows = std::make_shared<std::vector<ImageMeasures>>();
        std::vector<Digest> keys;
        for (std::size_t place = 0; place < images.size(); ++place) {
            if (results[place]) {
                rows->push_back(*results[place]);
                keys.push_back(keyOf(images[place]));
            }
        }
        const OutputChunk inMemory{
            rows, {reinterpret_cast<const float*>(rows->data()), rows->size() * floatsPerImage}};
        const OutputChunk chunk =
            (cache_ ? cache_->add(keys, inMemory.values) : std::nullopt).value_or(inMemory);
        throwIfStopped(stop);
        for (std::size_t place = 0, row = 0; place < images.size(); ++place) {
            if (results[place]) {
                adopt(images[place], chunk, row++);
            }
        }
    }

    const Snapshot& snapshot_;
    Corpus& corpus_;
    std::optional<OutputCache> cache_;
};

} // namespace

bool usesCache(const Snapshot& snapshot) {
    return snapshot.setup && snapshot.setup->run && snapshot.setup->run->useCache;
}

Points Corpus::featuresIn(const Snapshot& snapshot) const {
    Points points{snapshot.model->layout.features, std::vector<const float*>(nodes())};
    std::ranges::transform(firstOfNode, points.rows.begin(), [&](std::uint32_t first) {
        return snapshot.outputsOf(*snapshot.find(images[first].set), images[first].index).features.data();
    });
    return points;
}

std::string corpusBasisOf(const Snapshot& snapshot) {
    KeyMaker key("sets");
    std::string basis;
    for (const SetView& set : snapshot.sets) {
        key.add(std::span(set.columns->state));
        basis += identityOf(set);
    }
    return basis + hexOf(key.key());
}

Corpus corpusOf(const Snapshot& snapshot, const JobControl& control) {
    Corpus corpus{.basis = corpusBasisOf(snapshot)};
    for (const SetView& set : snapshot.sets) {
        for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
            corpus.images.push_back({set.id, index});
        }
    }
    Measurer(snapshot, corpus).run(control.part(0, 0.6));

    std::vector<decltype(ImageMeasures::pixelHash)> hashes(corpus.images.size());
    std::ranges::transform(corpus.measures, hashes.begin(), [](const ImageMeasures* measures) {
        return measures != nullptr ? measures->pixelHash : decltype(measures->pixelHash)();
    });
    KeyMaker key("copies 3");
    key.add(std::span(hashes));
    corpus.nodeOf = remembered<std::uint32_t>(
        usesCache(snapshot) ? std::optional(key.key()) : std::nullopt, hashes.size(), [&] {
            return groupCopies(corpus.measures,
                               std::bind_front(lookCloser, std::cref(snapshot), std::cref(corpus)),
                               control.part(0.6, 1));
        });

    for (std::uint32_t image = 0; image < corpus.images.size(); ++image) {
        if (corpus.nodeOf[image] == image) {
            corpus.firstOfNode.push_back(image);
        }
    }
    std::ranges::stable_sort(corpus.firstOfNode, {}, [&](std::uint32_t image) { return hashes[image]; });
    std::vector<std::uint32_t> nodeOfFirst(corpus.images.size());
    for (std::uint32_t node = 0; node < corpus.nodes(); ++node) {
        nodeOfFirst[corpus.firstOfNode[node]] = node;
    }
    for (std::uint32_t& node : corpus.nodeOf) {
        node = nodeOfFirst[node];
    }
    return corpus;
}

} // namespace oodscope
