#pragma once

#include <CLI/CLI.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace oodscope {

/// The window's command line. Shell completion reads it too.
class WindowArguments : public CLI::App {
public:
    WindowArguments() : CLI::App("See which images a model does not know.", "oodscope") {
        set_version_flag("--version", "oodscope " OODSCOPE_VERSION);
        CLI::Option* given =
            add_option("paths", paths,
                       "A model, folders, images and labels, or a workspace, as if dropped. A model may be "
                       "hf:owner/name")
                ->type_name("PATH");
        add_flag("--demo", opensDemo, "Open the embedded demo");
        add_option("--lesson", lesson, "Start a lesson on the demo: a built-in one by its number, or a file")
            ->type_name("N|FILE")
            ->excludes(given);
        add_flag("--present", presents, "Start in presentation mode");
    }

    std::vector<std::filesystem::path> paths;
    bool opensDemo = false;
    std::optional<std::string> lesson;
    bool presents = false;
};

} // namespace oodscope
