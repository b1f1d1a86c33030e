#include "core/file_paths.h"
#include "formats/file_fault.h"
#include "model/runnable.h"
#include "pipeline/shards.h"
#include "pipeline/work/output_store.h"
#include "pipeline/work/scoring_job.h"
#include "pipeline/work/set_parts.h"
#include "store/kept_array.h"
#include "store/workspace_file.h"

#include <format>
#include <random>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// By the path alone, so that an image stays in its shard when others come or go.
ImageList shareOf(const ImageList& list, Shard shard) {
    ImageMask mask(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        mask[index] =
            digestOf(std::as_bytes(std::span(list.paths[index]))).low % shard.count == shard.number - 1;
    }
    return partOf(list, mask, true);
}

std::map<std::string, std::string> settingsOf(const Snapshot& snapshot, const Setup& setup, Shard shard) {
    const ModelInfo& model = *snapshot.model;
    std::string sets;
    std::size_t images = 0;
    KeyMaker files("files");
    for (const SetSetup& set : setup.sets) {
        sets += std::format("{}{} {}", sets.empty() ? "" : ", ", nameOf(set.role), set.root.native());
        for (const std::string& path : set.images->paths) {
            files.add(std::span(path));
        }
        files.add(std::span(set.images->stamps));
        images += set.images->size();
    }
    const auto orNone = [](const fs::path& file) { return file.empty() ? "none" : file.string(); };
    return {{"number of shards", std::to_string(shard.count)},
            {"model", "hash " + model.hash.substr(0, 12)},
            {"preprocessing", describe(model.preprocessing)},
            {"precision", std::string(nameOf(model.precision.format))},
            {"sets", sets},
            {"image files", std::format("{}, with the digest {}", images, hexOf(files.key()).substr(0, 12))},
            {"class file", orNone(setup.run->classesFile)},
            {"label file", orNone(setup.labelFile)}};
}

/// A slip in a name must cost neither another shard nor a review.
void checkMayReplace(const WorkspaceFile& workspace, Shard shard) {
    const std::optional<ShardRecord> stored = workspace.shard();
    if (const Setup setup = workspace.readSetup().setup; !stored && (setup.run || !setup.sets.empty())) {
        throw FileFault("is a workspace, and a shard would replace it. Give --save another name.");
    }
    if (stored && stored->shard.number != shard.number) {
        throw FileFault("holds " + stored->shard.name() + ". Give each shard a --save of its own.");
    }
}

} // namespace

fs::path outputsBeside(const fs::path& workspace) {
    return anchored(workspace) += ".outputs";
}

ShardOutcome scoreShard(const Snapshot& snapshot, Shard shard, const fs::path& file,
                        const std::function<void(std::size_t, std::size_t)>& onProgress) {
    const auto began = std::chrono::steady_clock::now();
    const ModelInfo& model = *snapshot.model;
    Setup setup = *snapshot.setup;
    // Each process generates its own, and they are few.
    std::erase_if(setup.sets, [](const SetSetup& set) { return set.source == SetSetup::Source::StandIn; });
    ShardRecord record{.shard = shard,
                       .run = shardKey(model),
                       .storedWidth = model.layout.storedWidth(),
                       .settings = settingsOf(snapshot, setup, shard)};
    for (SetSetup& set : setup.sets) {
        set.images = std::make_shared<const ImageList>(shareOf(*set.images, shard));
    }
    WorkspaceFile workspace = namingFile(file, [&] { return WorkspaceFile(file, true); });
    namingFile(file, [&] {
        checkMayReplace(workspace, shard);
        workspace.writeSetup(setup, {}, record);
    });

    OutputStore outputs = OutputStore::ofShard(model, outputsBeside(file));
    ShardOutcome outcome;
    std::vector<WorkItem> items;
    for (const SetSetup& set : setup.sets) {
        const ImageList& list = *set.images;
        for (std::uint32_t index = 0; index < list.size(); ++index) {
            if (!outputs.findCached(imageKey(list, index, list.stamps[index]))) {
                items.push_back({{SetId{}, index}, &list});
            }
        }
        outcome.images += list.size();
    }
    record.scored = outcome.resumed = outcome.images - items.size();
    // So that each chunk is a fair sample, as it is in the cache.
    std::ranges::shuffle(items, std::mt19937_64(items.size()));
    if (!items.empty()) {
        scoreAll(*snapshot.runnable->executor, model.preprocessing, std::move(items), {},
                 [&](const FinishedItem& done) {
                     if (done.row.empty()) {
                         outcome.failures.push_back({done.item.file(), done.failure});
                     } else {
                         outputs.add(imageKey(*done.item.list, done.item.image.index, done.stamp),
                                     done.content, done.row);
                         ++record.scored;
                     }
                     onProgress(record.scored + outcome.failures.size(), outcome.images);
                 });
    }
    outputs.seal();
    record.isFinished = true;
    namingFile(file, [&] { workspace.writeSetup(setup, {}, record); });
    std::ranges::sort(outcome.failures, {}, &Problem::path);
    outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    return outcome;
}

} // namespace oodscope
