// Reading a JSON file in one call. Of a key that is given twice the last counts, as for the programs that write them.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"

namespace assay {

/// `read` takes the root Field, and may reject it. `file` is for messages.
template <typename Read>
[[nodiscard]] auto parseJson(std::string_view text, const std::filesystem::path& file, const Read& read)
{
    return parseJsonTree(text, file, RepeatedKeys::LastWins).and_then([&](const Tree& tree) {
        return orRejection([&] { return read(tree.root()); });
    });
}

template <typename Read>
[[nodiscard]] auto readJsonFile(const std::filesystem::path& file, const Read& read)
{
    return readTextFile(file).and_then([&](std::string_view text) { return parseJson(text, file, read); });
}

/// What Assay stores carries a "format". This rejects one that a later release wrote.
void requireFormat(const Field& root, int newestFormat);

template <typename Read>
[[nodiscard]] auto readStoredFile(const std::filesystem::path& file, int newestFormat, const Read& read)
{
    return readJsonFile(file, [&](const Field& root) {
        requireFormat(root, newestFormat);
        return read(root);
    });
}

/// Empty if it is absent or null.
[[nodiscard]] std::string stringIfAny(const Field& field);
/// Unlike Field::texts, this takes blank ones. None if the list is absent or null.
[[nodiscard]] std::vector<std::string> stringsIfAny(const Field& list);
/// For writing: null if it is empty.
[[nodiscard]] Json textOrNull(std::string_view text);

} // namespace assay
