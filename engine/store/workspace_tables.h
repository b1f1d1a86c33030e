#pragma once

#include "core/setup.h"
#include "core/shard.h"
#include "formats/file_fault.h"
#include "store/database.h"

// The tables of a workspace that hold its Setup. Call these inside a transaction.
namespace oodscope {

void writeSets(const Database& database, std::span<const SetSetup> sets);
std::vector<SetSetup> readSets(const Database& database);

/// All but the sets.
void writeChoices(const Database& database, const Setup& setup);
Setup readChoices(const Database& database);

/// The value that a name stands for, where `names` is indexed by an enumeration's values.
template <typename Enum>
Enum valueNamed(std::string_view name, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw damaged("it holds the unknown word " + inQuotes(name));
    }
    return static_cast<Enum>(found - names.begin());
}

/// None makes it an ordinary workspace.
void writeShard(const Database& database, const std::optional<ShardRecord>& record);
std::optional<ShardRecord> readShard(const Database& database);

} // namespace oodscope
