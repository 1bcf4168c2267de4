// The tables of the corpus's plans folder.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/core/text.h"
#include "tests/conformance/corpus.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::test {

/// Fails the test with the error's message, if there is one.
template <typename T>
T required(Result<T> result)
{
    if (!result) {
        FAIL(describe(result.error()));
    }
    return *std::move(result);
}

/// Calls `check(row, expected)` for each line of a .jsonl table, if the corpus has it.
void forEachRow(const std::string& table, const auto& check)
{
    const std::optional<std::filesystem::path> file = findInCorpus("plans/" + table);
    const std::string text = file ? contentOf(*file) : "";
    for (const std::string_view line : split(text, '\n')) {
        const Tree row = required(parseJsonTree(line, table));
        INFO(line.substr(0, 600));
        check(row, nlohmann::json(row.json().at("expect")));
    }
}

inline std::vector<Record> recordsOf(const std::string& table)
{
    const std::optional<std::filesystem::path> file = findInCorpus("plans/" + table);
    const std::string text = file ? contentOf(*file) : "";
    // Its cells hold JSON, whose quotes are not those of CSV.
    const std::vector<std::string_view> lines = split(text, '\n');
    std::vector<Record> records;
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const std::vector<std::string_view> names = split(lines[0], '\t');
        Record& record = records.emplace_back();
        for (const std::string_view cell : split(lines[line], '\t')) {
            record.emplace(names.at(record.size()), cell);
        }
    }
    return records;
}

} // namespace assay::test
