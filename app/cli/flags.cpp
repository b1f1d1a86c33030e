#include "app/cli/flags.h"

#include <regex>

#include <unistd.h>

namespace oodscope {
namespace {

void addChannels(CLI::App& app, const std::string& flag, std::optional<ChannelValues>& target,
                 const std::string& help) {
    const auto store = [&target, flag](const std::vector<double>& values) {
        if (values.size() != 1 && values.size() != Picture::channels) {
            throw CLI::ValidationError(flag, "give three numbers, or one for all channels");
        }
        target = ChannelValues{values.front(), values[values.size() / 2], values.back()};
    };
    app.add_option_function<std::vector<double>>(flag, store, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("R,G,B");
}

} // namespace

void addSize(CLI::App& app, const std::string& flag, std::optional<PixelSize>& size) {
    const auto parse = [&size, flag](const std::string& text) {
        std::smatch match;
        if (!std::regex_match(text, match, std::regex(R"((\d{1,6})(?:[xX](\d{1,6}))?)"))) {
            throw CLI::ValidationError(flag, "give one number, or HxW as in 224x320");
        }
        size = PixelSize{.width = std::stoi(match[match[2].matched ? 2 : 1]), .height = std::stoi(match[1])};
    };
    app.add_option_function<std::string>(flag, parse, "The model's input size in pixels")->type_name("N|HxW");
}

void addDevice(CLI::App& app, DeviceChoice& device) {
    const auto parse = [&device](const std::string& text) {
        std::smatch match;
        if (!std::regex_match(text, match, std::regex(R"(auto|cpu|cuda(?::(\d{1,2}))?)"))) {
            throw CLI::ValidationError("--device", "give auto, cpu, cuda or cuda:N");
        }
        using Kind = DeviceChoice::Kind;
        device = {text == "auto"  ? Kind::Auto
                  : text == "cpu" ? Kind::Cpu
                                  : Kind::Cuda,
                  match[1].matched ? std::stoi(match[1]) : 0};
    };
    app.add_option_function<std::string>("--device", parse, "Where the model runs [auto]")
        ->type_name("auto|cpu|cuda[:N]");
}

void addPrecision(CLI::App& app, const std::string& flag, Precision& precision) {
    addChoice(
        app, flag, precision.format, byName<NumberFormat>(numberFormatNames),
        "int8 on the CPU and bf16 on CUDA are faster, and are checked against fp32 on your images [fp32]");
}

/// A mistyped folder should cost a moment, not a whole run.
CLI::Option* addOutput(CLI::App& app, const std::string& flag, std::filesystem::path& file,
                       const std::string& help) {
    const auto check = [](const std::string& text) -> std::string {
        std::error_code unknown;
        if (text.empty() || std::filesystem::is_directory(text, unknown)) {
            return "give the name of a file, not of a folder";
        }
        const std::filesystem::path folder = std::filesystem::absolute(text).parent_path();
        if (!std::filesystem::is_directory(folder, unknown)) {
            return "the folder " + folder.string() + " does not exist";
        }
        const bool isThere = std::filesystem::exists(text, unknown);
        return ::access(isThere ? text.c_str() : folder.c_str(), W_OK) == 0 ? ""
                                                                            : text + " cannot be written";
    };
    return app.add_option(flag, file, help)->check(check)->type_name("FILE");
}

void addInputFlags(CLI::App& app, const std::string& prefix, ModelRequest& model) {
    app.add_option(prefix + "classes", model.classesFile, "Class names in the model's order")
        ->type_name("FILE");
    PreprocessingChoices& input = model.preprocessing;
    addSize(app, prefix + "size", input.size);
    addChoice(app, prefix + "resize", input.resize, byName<Resize>(resizeNames),
              "How an image is fitted to that size");
    app.add_option(prefix + "crop", input.crop, "The share of the shorter side that a crop keeps");
    addChoice(app, prefix + "interpolation", input.interpolation, byName<Interpolation>(interpolationNames),
              "The resizing filter");
    addChannels(app, prefix + "mean", input.mean, "Subtracted from pixels in 0..1");
    addChannels(app, prefix + "std", input.std, "What they are then divided by");
    app.add_flag_callback(prefix + "bgr", [&input] { input.bgr = true; }, "The model takes B, G, R");
    addChoice(app, prefix + "box-classes", input.boxClasses, byName<BoxClasses>(boxClassesNames),
              "How an exported detector's logits become confidences");
}

} // namespace oodscope
