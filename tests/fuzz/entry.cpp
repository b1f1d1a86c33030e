// What libFuzzer calls. ./run fuzz starts it in a folder that is named after the target.
#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace {

namespace fs = std::filesystem;

std::optional<oodscope::fuzz::Runner> runner;

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    using namespace oodscope::fuzz;
    const std::string name = fs::current_path().filename().string();
    const std::span<const Target> all = targets();
    const auto target = std::ranges::find(all, name, &Target::name);
    if (target == all.end()) {
        throw std::invalid_argument("There is no target called " + name);
    }
    fs::create_directories("corpus");
    for (const fs::path& seed : seedsOf(*target, OODSCOPE_FIXTURES)) {
        fs::copy(seed, "corpus", fs::copy_options::overwrite_existing);
    }
    runner.emplace(*target, OODSCOPE_FIXTURES, fs::absolute("scratch"));
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    runner->accepts({reinterpret_cast<const char*>(data), size});
    return 0;
}
