#include "formats/file_fault.h"
#include "pipeline/shards.h"
#include "pipeline/work/output_store.h"
#include "pipeline/workspace.h"
#include "store/workspace_file.h"

#include <format>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

struct StoredShard {
    fs::path file;
    ShardRecord record;
    Setup setup;

    std::string name() const { return std::format("{} ({})", file.string(), record.shard.name()); }
    bool agreesWith(const StoredShard& other) const {
        return record.settings == other.record.settings && record.run == other.record.run &&
               record.shard.count == other.record.shard.count && setup.sets.size() == other.setup.sets.size();
    }
};

StoredShard readShardIn(const fs::path& file) {
    return namingFile(file, [&] {
        const WorkspaceFile workspace(file, false);
        std::optional<ShardRecord> record = workspace.shard();
        Setup setup = workspace.readSetup().setup;
        if (!record || !setup.run) {
            throw FileFault("is no shard. Shards come from score --shard.");
        }
        return StoredShard{file, std::move(*record), std::move(setup)};
    });
}

std::string differenceOf(const StoredShard& odd, const StoredShard& usual) {
    std::string text;
    for (const auto& [what, value] : usual.record.settings) {
        if (const auto own = odd.record.settings.find(what);
            own != odd.record.settings.end() && own->second != value) {
            text += std::format("{}{}: {}, against {}", text.empty() ? "" : "; ", what, own->second, value);
        }
    }
    return text.empty() ? "version of oodscope, or int8 calibration" : text;
}

std::size_t storedRowsOf(const StoredShard& shard) {
    OutputCache outputs(outputsBeside(shard.file), shard.record.run, shard.record.storedWidth,
                        OutputCache::noCap);
    std::size_t rows = 0;
    for (const SetSetup& set : shard.setup.sets) {
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            rows += outputs.find(imageKey(*set.images, index, set.images->stamps[index])) ? 1 : 0;
        }
    }
    return rows;
}

/// As sbatch takes them: "2,5-7".
std::string rangesOf(const std::vector<std::size_t>& numbers) {
    std::string text;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
            ++last;
        }
        text += std::format("{}{}", first > 0 ? "," : "", numbers[first]);
        text += last > first ? std::format("-{}", numbers[last]) : "";
    }
    return text;
}

/// The job is whichever most of the shards belong to.
void listFaults(const std::vector<StoredShard>& shards, std::vector<std::string>& faults) {
    const StoredShard& usual = *std::ranges::max_element(shards, {}, [&](const StoredShard& shard) {
        return std::ranges::count_if(shards,
                                     [&](const StoredShard& other) { return shard.agreesWith(other); });
    });
    const std::size_t count = usual.record.shard.count;
    std::map<std::size_t, const StoredShard*> byNumber;
    std::vector<bool> isWhole(count + 1);
    for (const StoredShard& shard : shards) {
        const std::size_t number = shard.record.shard.number;
        const auto [earlier, isFirst] = byNumber.emplace(number, &shard);
        if (!shard.agreesWith(usual)) {
            faults.push_back(std::format("{} differs from {} in its {}.", shard.name(), usual.file.string(),
                                         differenceOf(shard, usual)));
        } else if (!isFirst && earlier->second->agreesWith(usual)) {
            faults.push_back(
                std::format("{} is given twice: so is {}.", shard.name(), earlier->second->file.string()));
        } else if (!shard.record.isFinished) {
            faults.push_back(shard.name() + " is unfinished.");
        } else if (const std::size_t rows = storedRowsOf(shard); rows < shard.record.scored) {
            faults.push_back(std::format("{} has the outputs of only {} of its {} images in {}.",
                                         shard.name(), rows, shard.record.scored,
                                         outputsBeside(shard.file).string()));
        } else {
            isWhole[number] = true;
        }
    }
    std::vector<std::size_t> missing;
    std::vector<std::size_t> toRun;
    for (std::size_t number = 1; number <= count; ++number) {
        if (!byNumber.contains(number)) {
            missing.push_back(number);
        }
        if (!isWhole[number]) {
            toRun.push_back(number);
        }
    }
    if (!missing.empty()) {
        faults.push_back(std::format("Of {} shards, {} {} missing.", count, rangesOf(missing),
                                     missing.size() == 1 ? "is" : "are"));
    }
    if (!toRun.empty()) {
        faults.push_back(
            std::format("Run {} again: a shard goes on from where it stopped.", rangesOf(toRun)));
    }
}

std::vector<StoredShard> readWholeJob(std::span<const fs::path> files) {
    std::vector<StoredShard> shards;
    std::vector<std::string> faults;
    for (const fs::path& file : files) {
        try {
            shards.push_back(readShardIn(file));
        } catch (const InputError& error) {
            faults.emplace_back(error.what());
        }
    }
    if (!shards.empty()) {
        listFaults(shards, faults);
    }
    if (!faults.empty() || shards.empty()) {
        std::string message = "The shards cannot be merged.";
        for (const std::string& fault : faults) {
            message.append(" ").append(fault);
        }
        throw InputError(message);
    }
    return shards;
}

std::shared_ptr<const ImageList> unionOf(const std::vector<StoredShard>& shards, std::size_t set) {
    std::vector<std::pair<const std::string*, const FileStamp*>> images;
    for (const StoredShard& shard : shards) {
        const ImageList& part = *shard.setup.sets[set].images;
        for (std::size_t index = 0; index < part.size(); ++index) {
            images.emplace_back(&part.paths[index], &part.stamps[index]);
        }
    }
    std::ranges::sort(images, {}, [](const auto& image) -> const std::string& { return *image.first; });
    const ImageList& first = *shards.front().setup.sets[set].images;
    ImageList list{.root = first.root, .formerRoot = first.formerRoot};
    list.paths.reserve(images.size());
    list.stamps.reserve(images.size());
    for (const auto& [path, stamp] : images) {
        list.paths.push_back(*path);
        list.stamps.push_back(*stamp);
    }
    return std::make_shared<const ImageList>(std::move(list));
}

} // namespace

Digest mergeShards(std::span<const fs::path> files, const fs::path& merged) {
    const std::vector<StoredShard> shards = readWholeJob(files);
    const Digest run = shards.front().record.run;
    Setup setup = shards.front().setup;
    for (std::size_t set = 0; set < setup.sets.size(); ++set) {
        setup.sets[set].images = unionOf(shards, set);
    }
    setup.run->device = {}; // The machine that merges need not have the shards' GPU.
    setup.run->shardFolder = outputsBeside(merged);
    Workspace workspace(merged, Workspace::Mode::OpenOrCreate);
    CacheFolder outputs(setup.run->shardFolder, OutputCache::noCap);
    for (const StoredShard& shard : shards) {
        for (const fs::path& chunk :
             CacheFolder(outputsBeside(shard.file), OutputCache::noCap).chunksOf(run)) {
            if (const std::error_code error = outputs.adopt(run, chunk)) {
                throw InputError(std::format("The outputs cannot be written to {}: {}.",
                                             setup.run->shardFolder.string(), error.message()));
            }
        }
    }
    workspace.takeOver(setup);
    return run;
}

void checkSuitsShards(const ModelInfo& model, Digest run) {
    if (shardKey(model) != run) {
        throw InputError(
            "The outputs of the shards are not those that " + model.name +
            " gives here: its file, its precision or the version of oodscope has changed since they "
            "ran. Put that back, or run the shards again.");
    }
}

} // namespace oodscope
