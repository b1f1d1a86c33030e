#include "pipeline/datasets.h"

#include "core/text.h"

#include <map>
#include <optional>
#include <set>
#include <sstream>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// None for a folder with too many entries to be a dataset's root.
std::vector<std::string> fewSubFolders(const fs::path& root) {
    constexpr int mostEntries = 200;
    std::vector<std::string> names;
    std::error_code error;
    int entries = 0;
    for (fs::directory_iterator entry(root, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (++entries > mostEntries) {
            return {};
        }
        std::error_code dangling;
        std::string name = entry->path().filename().string();
        if (entry->is_directory(dangling) && !name.starts_with('.') && !name.starts_with("__")) {
            names.push_back(std::move(name));
        }
    }
    std::ranges::sort(names);
    return names;
}

bool isPart(const std::string& folder) {
    return proposedRole(folder) != Role::Audit;
}

bool isTestPart(const DatasetPart& part) {
    return part.role == Role::Id &&
           asciiLower(part.folder.filename().string()).find("test") != std::string::npos;
}

Dataset partsAmong(const fs::path& root) {
    const std::vector<std::string> folders = fewSubFolders(root);
    Dataset dataset;
    if (!areDatasetParts(folders)) {
        return dataset;
    }
    for (const std::string& folder : folders) {
        if (isPart(folder)) {
            dataset.parts.push_back({root / folder, proposedRole(folder)});
        } else {
            dataset.leftOut.push_back(folder);
        }
    }
    const bool hasValidation = std::ranges::any_of(
        dataset.parts, [](const DatasetPart& part) { return part.role == Role::Id && !isTestPart(part); });
    for (DatasetPart& part : dataset.parts) {
        part.role = hasValidation && isTestPart(part) ? Role::Audit : part.role;
    }
    std::ranges::stable_sort(dataset.parts, {}, &DatasetPart::role);
    return dataset;
}

} // namespace

Role proposedRole(const std::filesystem::path& folder) {
    static const std::map<std::string, Role> roleOfWord{
        {"fit", Role::Fit},    {"train", Role::Fit}, {"training", Role::Fit},  {"id", Role::Id},
        {"val", Role::Id},     {"valid", Role::Id},  {"validation", Role::Id}, {"test", Role::Id},
        {"holdout", Role::Id}, {"ood", Role::Ood},   {"outlier", Role::Ood},   {"outliers", Role::Ood}};
    // As in train_masks, which holds no photos.
    static const std::set<std::string> annotationWords{"annot", "annotation", "annotations", "depth",
                                                       "gt",    "label",      "labels",      "mask",
                                                       "masks", "seg",        "segmentation"};
    std::string name = asciiLower((folder / "").parent_path().filename().string());
    std::ranges::replace_if(name, [](char c) { return c < 'a' || c > 'z'; }, ' ');

    // Of several, as in "test_ood", outliers win: they must never end up setting the threshold.
    std::optional<Role> role;
    std::istringstream words(name);
    for (std::string word; words >> word;) {
        if (annotationWords.contains(word)) {
            return Role::Audit;
        }
        if (const auto found = roleOfWord.find(word); found != roleOfWord.end() && role != Role::Ood) {
            role = !role || role == found->second || found->second == Role::Ood ? found->second : Role::Audit;
        }
    }
    return role.value_or(Role::Audit);
}

// One is not enough: a train is a vehicle too.
bool areDatasetParts(std::span<const std::string> folders) {
    const auto parts = std::ranges::count_if(folders, isPart);
    return parts >= 2 && 2 * parts >= std::ssize(folders);
}

Dataset datasetIn(const fs::path& root) {
    const Dataset dataset = partsAmong(root);
    return dataset.parts.empty() ? partsAmong(root / "images") : dataset;
}

std::string describe(const Dataset& dataset) {
    std::string text;
    for (const auto& [folder, role] : dataset.parts) {
        text.append(text.empty() ? "" : ", ")
            .append(folder.filename().string())
            .append(" as ")
            .append(nameOf(role));
    }
    const char* joint = "; not ";
    for (const std::string& folder : dataset.leftOut) {
        text.append(joint).append(folder);
        joint = ", ";
    }
    return text;
}

} // namespace oodscope
