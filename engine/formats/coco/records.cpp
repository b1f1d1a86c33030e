#include "formats/coco/records.h"

#include "core/number_text.h"
#include "formats/bounded_json.h"
#include "formats/input_file.h"

#include <cmath>
#include <format>

namespace oodscope {
namespace {

using Value = CocoRecord::Value;

constexpr std::uint64_t largestFile = std::uint64_t{2} << 30;
constexpr auto wantedKeys = std::to_array<std::string_view>(
    {"id", "image_id", "category_id", "file_name", "name", "width", "height", "iscrowd", "score"});

// NOLINTBEGIN(readability-identifier-naming): the library names these.
class RecordCollector final : public Json::json_sax_t {
public:
    RecordCollector(const std::function<void(const CocoRecord&)>& use, const std::stop_token& stop,
                    std::size_t size)
        : use_(use), stop_(stop), size_(size) {}

    bool null() override {
        return take([] { return Value(); });
    }
    bool boolean(bool value) override { return whole(value ? 1 : 0); }
    bool number_integer(std::int64_t value) override { return whole(value); }
    bool number_unsigned(std::uint64_t value) override { return whole(value); }
    bool number_float(double value, const std::string& written) override {
        return take([&] {
            const bool isPlain = written.find_first_of(".eE") == std::string::npos;
            return Value{Value::Kind::Number, value,
                         isPlain                      ? written
                         : value == std::floor(value) ? std::format("{:.0f}", value)
                                                      : ""};
        });
    }
    bool string(std::string& value) override {
        return take([&] { return Value{Value::Kind::Text, 0, std::move(value)}; });
    }
    bool binary(Json::binary_t& /*value*/) override { return true; }

    bool key(std::string& name) override {
        if (depth_ == 1) {
            record_ = {.list = name};
        } else if (isInRecord_ && depth_ == recordDepth_) {
            key_ = name;
        }
        return true;
    }
    bool start_object(std::size_t /*count*/) override {
        if (descend() == recordDepth_ && isInList_) {
            isInRecord_ = true;
            ++record_.place;
            record_.values.clear();
            record_.corners.clear();
        }
        return true;
    }
    bool end_object() override {
        if (depth_-- == recordDepth_ && std::exchange(isInRecord_, false)) {
            throwIfStopped(stop_);
            use_(record_);
        }
        return true;
    }
    bool start_array(std::size_t /*count*/) override {
        recordDepth_ = depth_ == 0 ? 2 : recordDepth_;
        isInList_ |= descend() == recordDepth_ - 1;
        return true;
    }
    bool end_array() override {
        isInList_ &= depth_-- != recordDepth_ - 1;
        return true;
    }
    bool parse_error(std::size_t place, const std::string& token, const Json::exception& /*error*/) override {
        if (place > size_) {
            throw size_ == 0 ? FileFault("is empty.") : cutOff();
        }
        throw FileFault(
            std::format("is not JSON in UTF-8: see byte {}.{}", place,
                        token.ends_with('N') || token.ends_with('I')
                            ? " Python writes NaN and Infinity, which JSON lacks: remove those boxes."
                            : ""));
    }

private:
    int descend() {
        if (++depth_ > deepestJson) {
            throw beyondLimit(std::format("its JSON is nested more than {} deep", deepestJson));
        }
        return depth_;
    }
    bool whole(auto value) {
        return take([value] {
            return Value{Value::Kind::Number, static_cast<double>(value), std::to_string(value)};
        });
    }
    bool take(const auto& make) {
        constexpr std::size_t tooManyCorners = 5;
        if (!isInRecord_) {
            return true;
        }
        if (depth_ == recordDepth_ + 1 && key_ == "bbox" && record_.corners.size() < tooManyCorners) {
            record_.corners.push_back(make());
        } else if (depth_ == recordDepth_ && record_.values.size() < 2 * wantedKeys.size()) {
            if (const auto* known = std::ranges::find(wantedKeys, key_); known != wantedKeys.end()) {
                record_.values.emplace_back(*known, make());
            }
        }
        return true;
    }

    const std::function<void(const CocoRecord&)>& use_;
    const std::stop_token& stop_;
    std::size_t size_;
    CocoRecord record_;
    std::string key_;
    int depth_ = 0;
    int recordDepth_ = 3;
    bool isInList_ = false;
    bool isInRecord_ = false;
};
// NOLINTEND(readability-identifier-naming)

/// Some labelling tools put numbers in quotes.
std::optional<double> numberIn(const Value& value) {
    return value.kind == Value::Kind::Number ? value.number : parsed<double>(value.text);
}

} // namespace

const Value& CocoRecord::find(std::string_view key) const {
    static const Value absent;
    const auto found = std::ranges::find(values, key, &std::pair<std::string_view, Value>::first);
    return found == values.end() ? absent : found->second;
}

FileFault CocoRecord::fault(const std::string& what, std::string_view nextStep) const {
    return FileFault(std::format("has {} in entry {}{}. {}", what, place,
                                 list.empty() ? "" : " of " + inQuotes(list), nextStep));
}

CocoId CocoRecord::id(std::string_view key) const {
    return {text(key), find(key).kind == Value::Kind::Number};
}

std::string CocoRecord::text(std::string_view key) const {
    if (find(key).text.empty()) {
        throw fault("no " + inQuotes(key) + " that is text or a whole number");
    }
    return find(key).text;
}

double CocoRecord::number(std::string_view key) const {
    const std::optional<double> number = numberIn(find(key));
    if (!number) {
        throw fault("no " + inQuotes(key) + " that is a number");
    }
    return *number;
}

Box CocoRecord::box() const {
    static constexpr double farthest = 1e9;
    const auto isUsable = [](const Value& value) {
        return std::abs(numberIn(value).value_or(farthest)) < farthest;
    };
    if (corners.size() != 4 || !std::ranges::all_of(corners, isUsable)) {
        throw fault("no \"bbox\" of four numbers", "A box is [left, top, width, height], in pixels.");
    }
    return {*numberIn(corners[0]), *numberIn(corners[1]), *numberIn(corners[2]), *numberIn(corners[3])};
}

void readCocoRecords(const std::filesystem::path& file, const std::function<void(const CocoRecord&)>& use,
                     const std::stop_token& stop) {
    const InputFile input(file);
    if (input.size() > largestFile) {
        throw beyondLimit(std::format("a COCO file may take {} GiB at most", largestFile >> 30));
    }
    const std::string text = input.head(largestFile);
    RecordCollector collector(use, stop, text.size());
    Json::sax_parse(text, &collector);
}

} // namespace oodscope
