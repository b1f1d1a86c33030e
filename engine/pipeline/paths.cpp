#include "pipeline/paths.h"

#include "core/text.h"
#include "formats/threshold_marker.h"
#include "images/scan.h"
#include "model/files/load_model.h"

#include <map>
#include <sstream>

namespace oodscope {

PathKind kindOf(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (std::filesystem::is_directory(path, unreadable)) {
        return weightsInFolder(path) ? PathKind::Model : PathKind::ImageFolder;
    }
    const std::string extension = asciiLower(path.extension().string());
    if (extension == ".json" && isMarkedAsThreshold(path)) {
        return PathKind::ThresholdFile;
    }
    if (extension == ".txt" || extension == ".names" || extension == ".json") {
        return PathKind::ClassList;
    }
    return hasImageExtension(path) ? PathKind::ImageFile : PathKind::Model;
}

Role proposedRole(const std::filesystem::path& folder) {
    static const std::map<std::string, Role> roleOfWord{
        {"fit", Role::Fit},    {"train", Role::Fit}, {"training", Role::Fit},  {"id", Role::Id},
        {"val", Role::Id},     {"valid", Role::Id},  {"validation", Role::Id}, {"test", Role::Id},
        {"holdout", Role::Id}, {"ood", Role::Ood},   {"outlier", Role::Ood},   {"outliers", Role::Ood}};
    std::string name = asciiLower((folder / "").parent_path().filename().string());
    std::ranges::replace_if(name, [](char c) { return c < 'a' || c > 'z'; }, ' ');

    // Of several, as in "test_ood", outliers win: they must never end up setting the threshold.
    std::optional<Role> role;
    std::istringstream words(name);
    for (std::string word; words >> word;) {
        if (const auto found = roleOfWord.find(word); found != roleOfWord.end() && role != Role::Ood) {
            role = !role || role == found->second || found->second == Role::Ood ? found->second : Role::Audit;
        }
    }
    return role.value_or(Role::Audit);
}

} // namespace oodscope
