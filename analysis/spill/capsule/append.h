// Adding to a capsule by editing its text, so that its comments and layout stay.
#pragma once

#include "analysis/spill/capsule/capsule.h"

namespace assay::spill {

/// What a person is asked for a new item.
struct ItemField {
    std::string_view key;
    std::string suggestion;
    std::vector<std::string> choices; ///< empty for free text
    bool isList = false;              ///< of ids, between commas or spaces; it may be empty
};

[[nodiscard]] std::vector<ItemField> fieldsOfNewItem(const Capsule& capsule, Ledger ledger);

struct Addition {
    std::string id;
    std::vector<TextEdit> edits;
};

/// With the next id, a line in DELTA_LOG and the count in CAPSULE_HEALTH. A field without a value gets its suggestion.
/// It fails rather than add an error.
[[nodiscard]] Result<Addition> appendItem(std::string_view text, const std::filesystem::path& file, Ledger ledger,
                                          const std::map<std::string, std::string>& values);

/// One with empty ledgers, which passes every rule. It replaces nothing. Without a name the project has the folder's.
[[nodiscard]] Result<> writeNewCapsule(const std::filesystem::path& file, const std::string& projectName);

} // namespace assay::spill
