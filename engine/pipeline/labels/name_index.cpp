#include "pipeline/labels/name_index.h"

#include "pipeline/labels/folded_text.h"

namespace oodscope {
namespace {

std::string comparable(const std::string& name) {
    std::string text = foldedText(name);
    std::ranges::replace_if(text, [](char c) { return c == '_' || c == '-'; }, ' ');
    return text;
}

} // namespace

NameIndex::NameIndex(const ClassList& classes) {
    for (std::int32_t index = 0; index < std::ssize(classes); ++index) {
        const auto add = [index](Names& names, const std::string& name) {
            if (const auto entry = names.emplace(name, index).first; entry->second != index) {
                entry->second = noLabel;
            }
        };
        add(exact_, classes[index].shown);
        add(loose_, comparable(classes[index].shown));
        for (const std::string& alias : classes[index].aliases) {
            add(aliases_, comparable(alias));
        }
    }
}

std::int32_t NameIndex::find(const std::string& label) const {
    if (const auto found = exact_.find(label); found != exact_.end()) {
        return found->second;
    }
    for (const Names* names : {&loose_, &aliases_}) {
        if (const auto found = names->find(comparable(label)); found != names->end()) {
            return found->second;
        }
    }
    return noLabel;
}

} // namespace oodscope
