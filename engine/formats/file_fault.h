#pragma once

#include "core/error.h"

#include <filesystem>
#include <new>
#include <string>
#include <string_view>
#include <system_error>

namespace oodscope {

/// What is wrong with a file, as a sentence that lacks its subject: "is empty."
class FileFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

FileFault cutOff();
/// `detail` is a lower-case clause.
FileFault damaged(const std::string& detail);
FileFault beyondLimit(const std::string& detail);

/// Text from a file, made short and printable, in quotes.
std::string inQuotes(std::string_view text);

/// Runs `work`, and turns its faults into InputErrors that begin with the file's name.
template <typename Work>
auto namingFile(const std::filesystem::path& file, const Work& work) {
    const std::string name = (file.has_filename() ? file.filename() : file).string();
    try {
        return work();
    } catch (const FileFault& fault) {
        throw InputError(name + " " + fault.what());
    } catch (const std::system_error& error) {
        throw InputError(name + " cannot be read: " + error.code().message() +
                         ". Check its path and its permissions.");
    } catch (const std::bad_alloc&) {
        throw InputError(name + " does not fit in this computer's memory.");
    }
}

} // namespace oodscope
