#include "app/cli/completion_command.h"

#include "app/cli/completion_scripts.h"
#include "app/window_arguments.h"

#include <iostream>

namespace oodscope {
namespace {

/// From the type that --help shows: "TEXT:{a,b}", "DIR|IMAGE", "ID,ID|all" or "auto|cpu|cuda[:N]".
Completions offerFor(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    Completions offer;
    if (const std::size_t open = type.find('{'); open != std::string::npos) {
        offer.words = CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
    }
    for (const std::string& kind : CLI::detail::split(type.substr(0, type.find_first_of("[:")), '|')) {
        if (kind == "ID" || kind == "ID,ID") {
            static const std::vector<ScoreInfo> scores = Session().snapshot()->scores;
            std::ranges::transform(scores, std::back_inserter(offer.words), &ScoreInfo::id);
        } else if (!kind.empty() && kind == CLI::detail::to_lower(kind)) {
            offer.words.push_back(kind);
        }
        for (const char* path : {"PATH", "FILE", "DIR", "MODEL", "WORKSPACE"}) {
            offer.takesPaths = offer.takesPaths || kind.starts_with(path);
        }
    }
    offer.isList = option.get_delimiter() == ',' && !offer.words.empty();
    return offer;
}

void addOptions(const CLI::App& app, Usage& usage) {
    for (const CLI::Option* option : app.get_options()) {
        if (option->get_positional()) {
            usage.positional = offerFor(*option);
        } else if (std::ranges::count(usage.flags, option->get_name(), &FlagUsage::name) == 0) {
            usage.flags.push_back({option->get_name(), option->get_description(),
                                   option->get_expected_min() > 0, offerFor(*option)});
        }
    }
    for (const CLI::App* part : app.get_subcommands({})) {
        if (part->get_name().empty()) {
            addOptions(*part, usage); // A group of flags.
        } else {
            usage.positional.words.push_back(part->get_name());
        }
    }
}

std::vector<Usage> usagesOf(const CLI::App& cli) {
    const WindowArguments window;
    std::vector<Usage> usages;
    addOptions(window, usages.emplace_back(Usage{.program = window.get_name()}));
    addOptions(cli, usages.emplace_back(Usage{.program = cli.get_name()}));
    for (const CLI::App* command : cli.get_subcommands({})) {
        addOptions(*command,
                   usages.emplace_back(Usage{.program = cli.get_name(), .command = command->get_name()}));
    }
    return usages;
}

} // namespace

void addCompletionCommand(CLI::App& app, Command& chosen) {
    using Writer = std::string (*)(std::span<const Usage>);
    const std::map<std::string, Writer> writers{
        {"bash", bashCompletion}, {"fish", fishCompletion}, {"zsh", zshCompletion}};
    const auto choose = [&app, &chosen, writers](const std::string& shell) {
        chosen = Job([script = writers.at(shell)(usagesOf(app))] { std::cout << script; });
    };
    app.add_subcommand("completion", "Print a script that completes both programs' arguments")
        ->add_option_function<std::string>("shell", choose, "The shell to write it for")
        ->check(CLI::IsMember(writers))
        ->required();
}

} // namespace oodscope
