#include "core/architectures.h"

#include "core/error.h"

#include <string>

namespace oodscope {

const Architecture& architectureCalled(std::string_view name) {
    std::string names;
    for (const Architecture& architecture : architectures) {
        if (architecture.name == name) {
            return architecture;
        }
        names.append(names.empty() ? "" : ", ").append(architecture.name);
    }
    throw InputError("There is no architecture called " + std::string(name) + ". There are " + names + ".");
}

} // namespace oodscope
