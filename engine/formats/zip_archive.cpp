#include "formats/zip_archive.h"

#include "formats/file_fault.h"
#include "formats/zip_reader.h"

#include <algorithm>

#include <fcntl.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

fs::path containedPath(std::string_view name) {
    fs::path path(name);
    if (path.is_absolute() || std::find(path.begin(), path.end(), "..") != path.end()) {
        throw FileFault("holds " + inQuotes(name) + ", which would land outside its folder.");
    }
    return path;
}

void unpack(const ZipReader& reader, const fs::path& folder) {
    reader.requireModestExpansion();
    fs::path madeLast;
    for (std::uint64_t index = 0; index < reader.entryCount(); ++index) {
        const ZipReader::Entry entry = reader.entry(index);
        const fs::path target = folder / containedPath(entry.name);
        if (target.parent_path() != madeLast) {
            madeLast = target.parent_path();
            fs::create_directories(madeLast);
        }
        // A stored link becomes a plain file, so no later entry can leave the folder through it.
        if (target.has_filename()) {
            const Bytes contents = reader.read(entry);
            Descriptor(target, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666).write(contents);
        }
    }
}

} // namespace

void unpackZip(std::span<const std::byte> archive, const fs::path& folder) {
    try {
        unpack(ZipReader(archive), folder);
    } catch (const FileFault& fault) {
        throw InputError(std::string("The archive ") + fault.what());
    } catch (const std::system_error& error) {
        throw InputError(folder.string() + " cannot be written: " + error.code().message() + ".");
    }
}

} // namespace oodscope
