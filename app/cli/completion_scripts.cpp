#include "app/cli/completion_scripts.h"

#include <format>

namespace oodscope {
namespace {

std::string spaced(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        text += (text.empty() ? "" : " ") + word;
    }
    return text;
}

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char each : text) {
        result.append(special.find(each) == std::string_view::npos ? "" : "\\").push_back(each);
    }
    return result;
}

std::string callOf(const Usage& usage) {
    return usage.command.empty() ? usage.program : usage.program + ' ' + usage.command;
}

std::string bashAction(const Completions& offer) {
    return std::format("words='{}' list={:d} paths={:d}", spaced(offer.words), offer.isList,
                       offer.takesPaths);
}

std::string zshAction(const Completions& offer) {
    if (offer.takesPaths) {
        return "_files";
    }
    if (offer.words.empty()) {
        return " ";
    }
    return offer.isList ? "_values -s , value " + spaced(offer.words) : '(' + spaced(offer.words) + ')';
}

std::string fishAction(const Completions& offer) {
    if (offer.isList) {
        return std::format(R"(-f -a '(__fish_append , {})')", spaced(offer.words));
    }
    return offer.takesPaths ? "-F" : std::format("-f -a '{}'", spaced(offer.words));
}

} // namespace

std::string bashCompletion(std::span<const Usage> usages) {
    std::string cases;
    for (const Usage& usage : usages) {
        std::vector<std::string> flags;
        for (const FlagUsage& flag : usage.flags) {
            flags.push_back(flag.name);
            if (flag.takesValue) {
                cases +=
                    std::format("    '{}/{}') {} ;;\n", callOf(usage), flag.name, bashAction(flag.value));
            }
        }
        cases += std::format("    '{}/'*) {}; [[ $2 == -* ]] && {} ;;\n", callOf(usage),
                             bashAction(usage.positional), bashAction({.words = flags}));
    }
    return R"(_oodscope() {
    local call=${1##*/} words='' list=0 paths=0 given=''
    [[ $call == oodscope-cli && $COMP_CWORD -gt 1 ]] && call+=" ${COMP_WORDS[1]}"
    case $call/$3 in
)" + cases +
           R"(    esac
    ((list)) && given=${2%"${2##*,}"}
    ((paths)) && compopt -o default 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -P "$given" -W "$words" -- "${2#"$given"}")
}
complete -F _oodscope oodscope oodscope-cli
)";
}

std::string zshCompletion(std::span<const Usage> usages) {
    std::string cases;
    for (const Usage& usage : usages) {
        cases += std::format("'{}') _arguments", callOf(usage));
        for (const FlagUsage& flag : usage.flags) {
            // Once for _arguments, and once for the quotes.
            cases += std::format(" \\\n    \"*{}[{}]{}\"", flag.name,
                                 escaped(escaped(flag.help, R"(\[])"), R"(\"$`)"),
                                 flag.takesValue ? ":value:" + zshAction(flag.value) : "");
        }
        cases += std::format(" \\\n    '*:argument:{}' ;;\n", zshAction(usage.positional));
    }
    return R"(#compdef oodscope oodscope-cli
local call=${words[1]:t}
if [[ $call == oodscope-cli && $CURRENT -gt 2 ]]; then
    call+=" $words[2]"
    shift words
    ((CURRENT--))
fi
case $call in
)" + cases +
           "esac\n";
}

std::string fishCompletion(std::span<const Usage> usages) {
    std::string script = "complete -e oodscope\ncomplete -e oodscope-cli\n";
    for (const Usage& usage : usages) {
        const std::string condition = !usage.command.empty()
                                          ? " -n '__fish_seen_subcommand_from " + usage.command + "'"
                                      : usage.positional.takesPaths ? ""
                                                                    : " -n __fish_use_subcommand";
        const std::string start = "complete -c " + usage.program + condition;
        script += std::format("{} {}\n", start, fishAction(usage.positional));
        for (const FlagUsage& flag : usage.flags) {
            script +=
                std::format("{} -l {} -d '{}'{}\n", start, flag.name.substr(2), escaped(flag.help, R"(\')"),
                            flag.takesValue ? " -r " + fishAction(flag.value) : "");
        }
    }
    return script;
}

} // namespace oodscope
