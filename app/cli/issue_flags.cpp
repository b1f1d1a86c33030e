#include "app/cli/flags.h"
#include "core/text.h"
#include "pipeline/workspace.h"

namespace oodscope {

void addIssueFlags(CLI::App& app, ResultOptions& results) {
    IssueOptions& issues = results.issues;
    app.add_flag("--issues", issues.areWanted, "Check labels, duplicates, leaks and image quality");
    CLI::Option* fitted = app.add_flag_callback(
        "--fit-head", [&issues] { issues.fitsHead = true; },
        "Judge by linear heads, cross-validated on the images' own labels");
    app.add_flag_callback(
           "--own-head", [&issues] { issues.fitsHead = false; },
           "Fit no head, even when the labels are not the model's classes")
        ->excludes(fitted);
    app.add_option("--max-excess", issues.mostExcess,
                   "Exit with 3 when an audit set's flagged images exceed chance by this share of it")
        ->check([](const std::string& text) {
            double share = -1;
            return CLI::detail::lexical_cast(text, share) && share >= 0 && share < 1
                       ? ""
                       : "give a share from 0 to below 1, such as 0.01";
        })
        ->type_name("SHARE");
    std::map<std::string, Finding> findings;
    for (const FindingInfo& kind : allFindings) {
        findings.emplace(kind.key, kind.finding);
    }
    const auto store = [&issues, findings](const std::vector<std::string>& keys) {
        std::ranges::transform(keys, std::back_inserter(issues.drops),
                               [&](const std::string& key) { return findings.at(key); });
    };
    app.add_option_function<std::vector<std::string>>(
           "--drop", store, "Mark the images with these findings as dropped; of copies, one stays")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(findings));
    app.add_flag("--relabel", issues.relabels, "Mark each label error with its suggested class");

    OutputFiles& files = results.files;
    addOutput(app, "--report", files.report, "Write the findings as one HTML page");
    addOutput(app, "--kept", files.kept,
              "List the images that are readable and not dropped; with labels in a .csv");
    app.add_option("--clean-copy", files.cleanCopy,
                   "Copy those images to a new folder, under their new labels")
        ->type_name("DIR");
    addOutput(app, "--save", files.workspace, "Save the sets, settings and marks as a workspace")
        ->check([](const std::string& text) {
            return asciiLower(text).ends_with(workspaceExtension) ? "" : "give a name that ends in .oodscope";
        });
}

} // namespace oodscope
