#pragma once

#include "formats/file_fault.h"
#include "formats/input_file.h"

// Text files that people write or export. All of it throws FileFault.
namespace oodscope {

/// The whole file, without a byte-order mark. `kind` is "a class list", say.
std::string readUserText(const InputFile& file, std::string_view kind, std::uint64_t mostBytes,
                         std::size_t mostLines);

/// "has `what` on line 3. `nextStep`"
FileFault faultOnLine(std::size_t line, const std::string& what, std::string_view nextStep);

/// Without blanks at its ends, the no-break ones that spreadsheets and web pages leave included.
std::string_view trimmed(std::string_view text);
bool isDigits(std::string_view text);
/// A spreadsheet or pandas writes 3 as 3.0 once its column has a gap.
std::string_view withoutZeroFraction(std::string_view cell);

} // namespace oodscope
