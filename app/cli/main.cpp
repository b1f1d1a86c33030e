#include "app/cli/commands.h"
#include "app/cli/issues.h"
#include "app/cli/table.h"
#include "core/error.h"

#include <iostream>

namespace {

enum ExitCode : std::uint8_t { Ran = 0, Fault = 1, WrongCall = 2, FailedGate = 3 };

struct Runner {
    int operator()(const oodscope::Answered& answered) const { return answered.wasWrong ? WrongCall : Ran; }

    int operator()(const auto& command) const {
        oodscope::run(command);
        return std::cout.flush() ? Ran : Fault;
    }
};

} // namespace

int main(int argc, char** argv) {
    try {
        return std::visit(Runner{}, oodscope::parseCommandLine(argc, argv));
    } catch (const std::exception& error) {
        std::cerr << "oodscope: " << oodscope::printable(error.what()) << '\n';
        if (dynamic_cast<const oodscope::GateFailed*>(&error) != nullptr) {
            return FailedGate;
        }
        return dynamic_cast<const oodscope::InputError*>(&error) != nullptr ? WrongCall : Fault;
    }
}
