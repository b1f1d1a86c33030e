#include "formats/json.h"
#include "store/workspace_tables.h"

namespace oodscope {

void writeShard(const Database& database, const std::optional<ShardRecord>& record) {
    database.execute("DROP TABLE IF EXISTS shard");
    if (!record) {
        return;
    }
    database.execute("CREATE TABLE shard (record BLOB)");
    database.prepare("INSERT INTO shard VALUES (?)")
        .run(compactText({{"number", record->shard.number},
                          {"count", record->shard.count},
                          {"finished", record->isFinished},
                          {"scored", record->scored},
                          {"run", {record->run.high, record->run.low}},
                          {"stored_width", record->storedWidth},
                          {"settings", record->settings}}));
}

std::optional<ShardRecord> readShard(const Database& database) {
    if (database.integerOf("SELECT count(*) FROM sqlite_schema WHERE name = 'shard'") == 0) {
        return std::nullopt;
    }
    Statement row = database.prepare("SELECT record FROM shard");
    ShardRecord record;
    try {
        const Json json = Json::parse(row.run() ? row.bytes(0) : "");
        json.at("number").get_to(record.shard.number);
        json.at("count").get_to(record.shard.count);
        json.at("finished").get_to(record.isFinished);
        json.at("scored").get_to(record.scored);
        json.at("run").at(0).get_to(record.run.high);
        json.at("run").at(1).get_to(record.run.low);
        json.at("stored_width").get_to(record.storedWidth);
        json.at("settings").get_to(record.settings);
    } catch (const Json::exception&) {
        throw damaged("its record of a shard cannot be read");
    }
    if (record.shard.number < 1 || record.shard.number > record.shard.count ||
        record.shard.count > Shard::most) {
        throw damaged("its shard has no valid number");
    }
    return record;
}

} // namespace oodscope
