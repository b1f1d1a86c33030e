#pragma once

#include "formats/descriptor.h"
#include "hub/hub_name.h"

#include <functional>
#include <memory>
#include <optional>

namespace oodscope {

/// One model's folder in the cache that Hugging Face's own client keeps. Callers check that commits, hashes
/// and file names are plain. Throws std::system_error.
class HubCache {
public:
    HubCache(std::filesystem::path root, const HubName& name);

    const std::filesystem::path& root() const { return root_; }
    std::filesystem::path blob(const std::string& hash) const { return folder_ / "blobs" / hash; }
    std::filesystem::path file(const std::string& commit, const std::string& name) const {
        return folder_ / "snapshots" / commit / name;
    }

    /// What a revision last stood for.
    std::optional<std::string> commitOf(const std::string& revision) const;
    bool isKnownMissing(const std::string& commit, const std::string& name) const;
    /// These two do nothing in a cache that cannot be written.
    void setCommit(const std::string& revision, const std::string& commit) const;
    void setMissing(const std::string& commit, const std::string& name) const;

    /// Makes the folders, and holds the blob against other programs for as long as the result lives.
    /// `waiting` is called while one of them has it, and may throw.
    std::unique_ptr<Descriptor> lock(const std::string& hash, const std::function<void()>& waiting) const;
    void link(const std::string& commit, const std::string& name, const std::string& hash) const;

private:
    std::filesystem::path root_;
    std::filesystem::path folder_;
};

/// "owner/name" for a file in such a cache; empty for any other.
std::string repositoryOf(const std::filesystem::path& file);

} // namespace oodscope
